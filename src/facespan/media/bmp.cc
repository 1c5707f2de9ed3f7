#include "facespan/media/bmp.h"

#include <array>
#include <cstring>

#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {
namespace {

// The length of the second header, and the sides that follow it.
using BmpHeader = std::array<std::int32_t, 3>;
constexpr std::size_t kBmpHeaderStart = 14;

BmpHeader bmp_header(std::string_view bytes) {
  BmpHeader header{};
  std::memcpy(header.data(), &bytes[kBmpHeaderStart], sizeof header);
  return header;
}

}  // namespace

// The oldest kind of header is 12 bytes long, and its sides are half as wide as in all later ones.
cv::Size bmp_size(std::string_view bytes, const Path& /*name*/) {
  const auto [length, width, height] = bmp_header(bytes);
  if (length == 12) return {width & 0xFFFF, (width >> 16) & 0xFFFF};
  const auto side = [](double stored) {
    return cv::saturate_cast<int>(std::min(std::abs(stored), 2e9));
  };
  return {side(width), side(height)};  // A negative height means that the top row is first.
}

bool starts_as_bmp(std::string_view bytes) {
  if (!bytes.starts_with("BM") || bytes.size() < kBmpHeaderStart + sizeof(BmpHeader)) return false;
  const int length = bmp_header(bytes).front();
  return length >= 12 && length <= 124;
}

Image read_bmp(std::string_view bytes, const Path& name) {
  return plugin<FfmpegPlugin>().read_bmp(bytes, name);
}

}  // namespace facespan
