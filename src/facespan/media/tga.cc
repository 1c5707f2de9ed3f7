#include "facespan/media/tga.h"

#include <algorithm>
#include <array>
#include <vector>

#include "facespan/media/image_file.h"

namespace facespan {
namespace {

using Rgba = cv::Vec4b;

// Follows Truevision's "TGA File Format Specification", version 2.0.
class TgaFile {
 public:
  TgaFile(std::string_view bytes, const Path& path) : path_(path), bytes_(bytes) {
    for (int& value : header_) value = byte();
    const int depth = header_[16];
    const bool known_depth = depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32;
    if (header_[1] > 1 || kind() < kMapped || kind() > kGray || !known_depth || size().empty()) {
      throw PhotoError(path, "it is not a TGA photo");
    }
  }

  cv::Size size() const { return {word(12), word(14)}; }

  cv::Mat4b decode() {
    next_ += header_[0];  // A comment.
    map_.resize(header_[1] == 1 ? word(5) : 0);
    for (Rgba& entry : map_) entry = colour(header_[7]);

    cv::Mat4b pixels(size());
    const bool packed = (header_[2] & kPacked) != 0;
    for (Rgba *at = pixels[0], *end = at + pixels.total(); at < end;) {
      const int packet = packed ? byte() : 0x7F;
      const auto count = std::min<std::ptrdiff_t>((packet & 0x7F) + 1, end - at);
      at = packet > 0x7F ? std::fill_n(at, count, pixel())
                         : std::generate_n(at, count, [&] { return pixel(); });
    }
    if ((header_[17] & kTopFirst) == 0) cv::flip(pixels, pixels, 0);
    if ((header_[17] & kRightFirst) != 0) cv::flip(pixels, pixels, 1);
    return pixels;
  }

 private:
  static constexpr int kMapped = 1;
  static constexpr int kGray = 3;
  static constexpr int kPacked = 8;
  static constexpr int kAlphaBits = 0x0F;
  static constexpr int kRightFirst = 0x10;
  static constexpr int kTopFirst = 0x20;

  int kind() const { return header_[2] & ~kPacked; }
  int word(int at) const { return header_[at] + 256 * header_[at + 1]; }

  int byte() {
    if (next_ >= bytes_.size()) throw PhotoError(path_, "it is damaged (the file ends too soon)");
    return static_cast<uchar>(bytes_[next_++]);
  }

  int number(int bits) {
    const int low = byte();
    return bits > 8 ? low + 256 * byte() : low;
  }

  // Unless the header declares alpha, the spare byte of a pixel means nothing.
  int alpha(bool stored) {
    const int value = stored ? byte() : 255;
    return (header_[17] & kAlphaBits) != 0 ? value : 255;
  }

  Rgba colour(int bits) {
    if (bits <= 16) {
      const int packed = number(bits);
      const auto part = [&](int shift) { return ((packed >> shift) & 31) * 255 / 31; };
      return cv::Vec4i(part(10), part(5), part(0), 255);
    }
    const int blue = byte();
    const int green = byte();
    const int red = byte();
    return cv::Vec4i(red, green, blue, alpha(bits == 32));
  }

  Rgba pixel() {
    const int bits = header_[16];
    if (kind() == kGray) {
      const int level = byte();
      return cv::Vec4i(level, level, level, alpha(bits == 16));
    }
    if (kind() != kMapped) return colour(bits);
    const auto index = static_cast<std::size_t>(number(bits) - word(3));
    if (index >= map_.size()) throw PhotoError(path_, "it is damaged (a colour is not in its map)");
    return map_[index];
  }

  Path path_;
  std::string_view bytes_;
  std::size_t next_ = 0;
  std::array<int, 18> header_{};
  std::vector<Rgba> map_;
};

}  // namespace

cv::Size tga_size(std::string_view bytes, const Path& name) { return TgaFile(bytes, name).size(); }

Image read_tga(std::string_view bytes, const Path& name) { return TgaFile(bytes, name).decode(); }

}  // namespace facespan
