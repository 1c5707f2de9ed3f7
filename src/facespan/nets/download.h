#pragma once

#include <cstdint>
#include <string>

#include "facespan/core/error.h"

namespace facespan {

class DownloadError : public InputError {
 public:
  using InputError::InputError;
};

// The body at an HTTP or HTTPS address, which must be `size` bytes long. Follows redirects, obeys
// the usual proxy variables and SSL_CERT_FILE, and reports progress under the name `task`.
std::string download(const std::string& url, std::int64_t size, const std::string& task);

}  // namespace facespan
