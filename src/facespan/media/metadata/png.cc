#include <zlib.h>

#include <vector>

#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan::metadata {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
constexpr std::string_view kXmpKeyword = "XML:com.adobe.xmp";

struct PngChunk {
  std::string_view whole;  // Its length, its type, its data and their checksum.

  std::string_view type() const { return whole.substr(4, 4); }
  std::string_view data() const { return whole.substr(8, whole.size() - 12); }

  // What a text is about. Empty for other chunks.
  std::string_view keyword() const {
    const bool is_text = type() == "iTXt" || type() == "tEXt" || type() == "zTXt";
    return is_text ? data().substr(0, data().find('\0')) : "";
  }
};

std::vector<PngChunk> chunks_of(std::string_view file) {
  std::vector<PngChunk> chunks;
  for (std::size_t at = kPngSignature.size(); at < file.size(); at += chunks.back().whole.size()) {
    if (chunks.emplace_back(slice(file, at, 12 + number_at(file, at, 4))).type() == "IEND") break;
  }
  return chunks;
}

std::string inflated_text(std::string_view packed) {
  uLongf size = 8'000'000;  // libpng's own limit.
  std::string text(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                 reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK) {
    throw InputError("its XMP is damaged");
  }
  return text.substr(0, size);
}

}  // namespace

std::string png_chunk(std::string_view type, const std::string& data) {
  const std::string checked = std::string(type) + data;
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size());
  return bytes_of(data.size(), 4) + checked + bytes_of(checksum, 4);
}

bool is_png(std::string_view file) { return file.starts_with(kPngSignature); }

std::string xmp_of_png(std::string_view file) {
  for (const PngChunk& chunk : chunks_of(file)) {
    if (chunk.type() != "iTXt" || chunk.keyword() != kXmpKeyword) continue;
    // After the keyword: whether it is compressed and how, a language, and a translated keyword.
    const std::string_view data = chunk.data();
    const bool is_compressed = number_at(data, kXmpKeyword.size() + 1, 1) != 0;
    const std::size_t language_end = data.find('\0', kXmpKeyword.size() + 3);
    const std::string_view text = data.substr(data.find('\0', language_end + 1) + 1);
    return is_compressed ? inflated_text(text) : std::string(text);
  }
  return "";
}

void erase_packed_metadata_of_png(std::string& file) {
  for (const PngChunk& chunk : chunks_of(file)) {
    const std::string_view keyword = chunk.keyword();
    const bool is_packed_xmp =
        keyword == kXmpKeyword &&
        (chunk.type() == "zTXt" || number_at(chunk.data(), keyword.size() + 1, 1) == 1);
    // ImageMagick writes profiles in hexadecimal, and each EXIF tag as a text too.
    const bool is_profile =
        keyword.starts_with("Raw profile type") && !keyword.starts_with("Raw profile type ic");
    if (is_packed_xmp || is_profile || keyword.starts_with("exif:GPS")) {
      overwrite(
          file, chunk.whole,
          png_chunk("frEe", std::string(chunk.data().size(), '\0')));  // Readers pass over it.
    } else if (!keyword.empty() || chunk.type() == "eXIf") {
      overwrite(file, chunk.whole, png_chunk(chunk.type(), std::string(chunk.data())));
    }
  }
}

std::string png_with(std::string_view file, std::string_view xmp, const KeywordTest& is_dropped) {
  std::string copy(kPngSignature);
  std::size_t end = copy.size();
  for (const PngChunk& chunk : chunks_of(file)) {
    end += chunk.whole.size();
    const std::string_view keyword = chunk.keyword();
    // PNG has no place for IPTC. ImageMagick's way to store it is left out whole.
    const bool may_hold_keywords = keyword == "Raw profile type iptc" ||
                                   keyword == "Raw profile type 8bim" ||
                                   keyword == "Raw profile type xmp";
    if (keyword == kXmpKeyword || (is_dropped && may_hold_keywords)) continue;
    if (is_dropped && chunk.type() == "eXIf") {
      copy += png_chunk("eXIf", exif_without(chunk.data(), is_dropped));
    } else {
      copy += chunk.whole;
    }
    if (chunk.type() == "IHDR")
      copy += png_chunk("iTXt", std::string(kXmpKeyword).append(5, '\0').append(xmp));
  }
  return copy.append(file.substr(end));
}

}  // namespace facespan::metadata
