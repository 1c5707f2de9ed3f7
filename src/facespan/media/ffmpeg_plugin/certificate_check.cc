#include "facespan/media/ffmpeg_plugin/certificate_check.h"

#include <netdb.h>
#include <openssl/ssl.h>

#include <array>
#include <mutex>

extern "C" {
#include <libavformat/avformat.h>
}

namespace facespan::ffmpeg {
namespace {

thread_local const char* checked_url = nullptr;

// In its usual form. Empty if the host has a name. This is FFmpeg's own test, which "127.1" passes.
std::string ip_address_in(const char* url) {
  std::array<char, NI_MAXHOST> host{};
  av_url_split(nullptr, 0, nullptr, 0, host.data(), host.size(), nullptr, nullptr, 0, url);
  const addrinfo hints{.ai_flags = AI_NUMERICHOST};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.data(), nullptr, &hints, &found) != 0) return "";
  getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0,
              NI_NUMERICHOST);
  freeaddrinfo(found);
  const std::string address = host.data();
  return address.substr(0, address.find('%'));  // A certificate does not name the interface.
}

// OpenSSL calls it for each context that anyone makes, and FFmpeg makes one for each connection.
void on_new_context(void* context, void* /*data*/, CRYPTO_EX_DATA* /*all*/, int /*index*/,
                    long /*number*/, void* /*pointer*/) {
  if (checked_url == nullptr) return;
  if (const std::string address = ip_address_in(checked_url); !address.empty())
    X509_VERIFY_PARAM_set1_ip_asc(SSL_CTX_get0_param(static_cast<SSL_CTX*>(context)),
                                  address.c_str());
}

}  // namespace

CertificateCheck::CertificateCheck(const char* url) {
  static std::once_flag hooked;
  std::call_once(hooked,
                 [] { SSL_CTX_get_ex_new_index(0, nullptr, on_new_context, nullptr, nullptr); });
  checked_url = url;
}

CertificateCheck::~CertificateCheck() { checked_url = nullptr; }

bool CertificateCheck::can_check(const std::string& url) {
  const std::string_view built_with = avformat_configuration();
  return built_with.find("--enable-openssl") != std::string_view::npos ||
         ip_address_in(url.c_str()).empty();
}

}  // namespace facespan::ffmpeg
