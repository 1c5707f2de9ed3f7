#include "facespan/core/hash.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "facespan/core/error.h"

namespace facespan {
namespace {

class Hasher {
 public:
  Hasher() { EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr); }

  void add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }

  std::string finish() {
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

}  // namespace

std::string sha256(std::string_view bytes) { return sha256_of_parts({&bytes, 1}); }

std::string sha256_of_parts(std::span<const std::string_view> parts) {
  Hasher hasher;
  for (const std::string_view part : parts) hasher.add(part);
  return hasher.finish();
}

std::string sha256_of_file(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  Hasher hasher;
  std::string piece(1U << 16U, '\0');
  while (file) {
    file.read(piece.data(), std::ssize(piece));
    hasher.add(std::string_view(piece).substr(0, file.gcount()));
  }
  if (!file.eof()) throw InputError("cannot read {}: {}", path, std::strerror(errno));
  return hasher.finish();
}

}  // namespace facespan
