#pragma once

#include <string>

namespace facespan::ffmpeg {

// FFmpeg checks that a certificate is for its host only if that has a name, so any trusted
// certificate would pass for a camera that is given by its IP address. While this lives, the TLS
// connections that FFmpeg opens on this thread also need one for the address in `url`.
class CertificateCheck {
 public:
  explicit CertificateCheck(const char* url);
  ~CertificateCheck();
  CertificateCheck(const CertificateCheck&) = delete;
  CertificateCheck& operator=(const CertificateCheck&) = delete;

  // False if the address needs the check, and this FFmpeg's TLS is not OpenSSL's.
  static bool can_check(const std::string& url);
};

}  // namespace facespan::ffmpeg
