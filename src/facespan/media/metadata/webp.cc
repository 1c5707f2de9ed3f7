#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan::metadata {
namespace {

std::string riff_chunk(std::string_view type, std::string_view data) {
  return std::string(type)
      .append(bytes_of(data.size(), 4, Order::kLittle))
      .append(data)
      .append(data.size() % 2, '\0');
}

// The chunk "VP8X" that a plain WebP lacks and metadata needs: flags, then each side less one.
std::string extended_header(std::string_view type, std::string_view pixels) {
  constexpr std::size_t kSideBits = 0x3FFF;
  constexpr std::size_t kHasAlpha = 0x10;
  const auto header = [](std::size_t flags, std::size_t width, std::size_t height) {
    return bytes_of(flags, 4, Order::kLittle) + bytes_of(width & kSideBits, 3, Order::kLittle) +
           bytes_of(height & kSideBits, 3, Order::kLittle);
  };
  if (type == "VP8L") {
    const std::size_t bits = number_at(pixels, 1, 4, Order::kLittle);
    return header(bits >> 24 & kHasAlpha, bits, bits >> 14);
  }
  return header(0, number_at(pixels, 6, 2, Order::kLittle) - 1,
                number_at(pixels, 8, 2, Order::kLittle) - 1);
}

}  // namespace

bool is_webp(std::string_view file) {
  return file.size() >= 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WEBP";
}

std::string webp_with(std::string_view file, std::string_view xmp, const KeywordTest& is_dropped) {
  constexpr char kHasXmp = 0x04;
  file = slice(file, 8, number_at(file, 4, 4, Order::kLittle));
  std::string chunks;
  for (std::size_t at = 4; at < file.size(); at += at % 2) {
    const std::string_view type = slice(file, at, 4);
    std::string data(slice(file, at + 8, number_at(file, at + 4, 4, Order::kLittle)));
    at += 8 + data.size();
    if (chunks.empty()) {
      std::string header =
          type == "VP8X" ? std::string(slice(data, 0, 10)) : extended_header(type, data);
      header[0] |= kHasXmp;
      chunks = riff_chunk("VP8X", header);
    }
    if (type == "EXIF" && is_dropped) data = exif_without(data, is_dropped);
    if (type != "VP8X" && type != "XMP ") chunks += riff_chunk(type, data);
  }
  return riff_chunk("RIFF", "WEBP" + chunks + riff_chunk("XMP ", xmp));
}

}  // namespace facespan::metadata
