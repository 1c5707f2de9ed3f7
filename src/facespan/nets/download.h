#pragma once

#include <cstdint>
#include <string>

#include "facespan/core/error.h"
#include "facespan/core/files.h"

namespace facespan {

class DownloadError : public InputError {
 public:
  using InputError::InputError;
};

struct Download {
  std::string url;  // HTTP or HTTPS.
  std::int64_t size = 0;
  std::string task;   // The name under which progress is reported.
  std::string token;  // If not empty, sent to the URL's own scheme, host and port, and no other.

  // Holds what has arrived until it is whole, so that a later run can go on from there. Nothing
  // vouches for its bytes, so the caller must check the result.
  Path partial;
};

// The body at the address. Follows redirects, and obeys the usual proxy variables and
// SSL_CERT_FILE. A busy server or a broken connection is tried again a few times.
std::string download(const Download& request);

}  // namespace facespan
