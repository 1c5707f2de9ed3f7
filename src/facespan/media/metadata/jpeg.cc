#include <algorithm>
#include <map>
#include <vector>

#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"
#include "facespan/media/tiff.h"

namespace facespan::metadata {
namespace {

using std::string_view_literals::operator""sv;

// A kind of segment: its marker, and how its data starts.
struct SegmentKind {
  std::size_t marker;
  std::string_view signature;
};

constexpr std::size_t kJfifMarker = 0xE0;
constexpr std::size_t kUnusedMarker = 0xEF;
constexpr SegmentKind kExifSegment{0xE1, "Exif\0\0"sv};
constexpr SegmentKind kXmpSegment{0xE1, "http://ns.adobe.com/xap/1.0/\0"sv};
constexpr SegmentKind kExtensionSegment{0xE1, "http://ns.adobe.com/xmp/extension/\0"sv};
constexpr SegmentKind kPicturesSegment{0xE2, "MPF\0"sv};
constexpr SegmentKind kPhotoshopSegment{0xED, "Photoshop 3.0\0"sv};

struct JpegSegment {
  std::size_t marker = 0;
  std::string_view data;

  bool is(const SegmentKind& kind) const {
    return marker == kind.marker && data.starts_with(kind.signature);
  }
  std::string_view after(const SegmentKind& kind) const {
    return data.substr(kind.signature.size());
  }
};

// Those that come before the pixels.
std::vector<JpegSegment> segments_of(std::string_view file) {
  constexpr std::size_t kStartOfScan = 0xDA;
  std::vector<JpegSegment> segments;
  for (std::size_t at = 2;; at += 4 + segments.back().data.size()) {
    // Decoders pass over padding and stray bytes.
    while (number_at(file, at, 1) != 0xFF || number_at(file, at + 1, 1) % 0xFF == 0) ++at;
    const std::size_t marker = number_at(file, at + 1, 1);
    if (marker == kStartOfScan) return segments;
    segments.push_back({marker, slice(file, at + 4, number_at(file, at + 2, 2) - 2)});
  }
}

// Where the segment's marker is.
std::size_t start_of(const JpegSegment& segment, std::string_view file) {
  return segment.data.data() - file.data() - 4;
}

// Photoshop's resources may be cut into several segments, at any byte.
void drop_jpeg_keywords(std::string& file, const KeywordTest& is_dropped) {
  std::vector<std::string_view> parts;
  std::string resources;
  for (const JpegSegment& segment : segments_of(file)) {
    if (segment.is(kPhotoshopSegment))
      resources += parts.emplace_back(segment.after(kPhotoshopSegment));
    if (!segment.is(kExifSegment)) continue;
    const std::string_view exif = segment.after(kExifSegment);
    overwrite(file, exif, exif_without(exif, is_dropped));
  }
  resources = photoshop_resources_without(resources, is_dropped);
  for (const std::string_view part : parts) {
    overwrite(file, part, resources);
    resources.erase(0, part.size());
  }
}

// The index of further pictures also gives the length of the first, which holds the metadata.
void restate_length(std::string& file, std::size_t former_size) {
  for (const JpegSegment& segment : segments_of(file)) {
    if (!segment.is(kPicturesSegment)) continue;
    const std::string_view index = segment.after(kPicturesSegment);
    const std::string_view pictures = tiff::Directory::first_in(index).value(tiff::kPictureList);
    const Order order = index.starts_with("II") ? Order::kLittle : Order::kBig;
    if (pictures.size() < 16 || number_at(pictures, 4, 4) == 0) continue;
    const std::size_t length = number_at(pictures, 4, 4, order) + file.size() - former_size;
    overwrite(file, pictures.substr(4, 4), bytes_of(length, 4, order));
  }
}

}  // namespace

bool is_jpeg(std::string_view file) { return file.starts_with("\xFF\xD8\xFF"); }

// What follows the end, such as a gain map or a clip, is left out too.
std::string coded_picture_of_jpeg(std::string_view file) {
  constexpr std::size_t kFirstMarker = 0xC0;
  constexpr std::size_t kFirstRestart = 0xD0;
  constexpr std::size_t kEndOfImage = 0xD9;
  std::string coded;
  std::size_t copied = 0;
  for (std::size_t at = file.find('\xFF'); at < file.size() - 1; at = file.find('\xFF', at)) {
    const std::size_t marker = number_at(file, at + 1, 1);
    if (marker == kEndOfImage) return coded.append(file.substr(copied, at - copied));
    if (marker < kFirstMarker || (marker >= kFirstRestart && marker < kEndOfImage) ||
        marker == 0xFF || at + 4 > file.size()) {
      ++at;  // No segment starts here.
      continue;
    }
    const std::size_t end = std::min(at + 2 + number_at(file, at + 2, 2), file.size());
    if (marker >= kJfifMarker) {
      coded += file.substr(copied, at - copied);
      copied = end;
    }
    at = end;
  }
  return coded.append(file.substr(copied));
}

EmbeddedXmp xmp_of_jpeg(std::string_view file) {
  constexpr std::size_t kDigest = 32;  // It is followed by the whole length, and the part's offset.
  const std::vector<JpegSegment> segments = segments_of(file);
  const auto main = std::ranges::find_if(segments, [](auto& one) { return one.is(kXmpSegment); });
  if (main == segments.end()) return {};
  EmbeddedXmp xmp{std::string(main->after(kXmpSegment))};

  std::map<std::size_t, std::string_view> parts;
  for (const JpegSegment& segment : segments) {
    if (!segment.is(kExtensionSegment)) continue;
    const std::string_view part = segment.after(kExtensionSegment);
    if (xmp.packet.find(slice(part, 0, kDigest)) == std::string::npos) continue;
    const std::size_t offset = number_at(part, kDigest + 4, 4);
    parts[offset] = part.substr(kDigest + 8);
  }
  for (const auto& [offset, part] : parts) xmp.extension += part;
  return xmp;
}

std::optional<std::string> jpeg_with(std::string_view file, std::string_view xmp,
                                     const KeywordTest& is_dropped) {
  const std::size_t length = 2 + kXmpSegment.signature.size() + xmp.size();
  if (length > 0xFFFF) return std::nullopt;
  const bool is_extended = xmp.find("HasExtendedXMP") != std::string_view::npos;

  std::string copy;
  std::size_t copied = 0;
  const auto copy_until = [&](std::size_t end) {
    copy += file.substr(copied, end - copied);
    copied = end;
  };
  bool is_written = false;
  bool offsets_matter = false;  // Further pictures, such as a gain map, are found by their offsets.
  for (const JpegSegment& segment : segments_of(file)) {
    copy_until(start_of(segment, file));
    if (!is_written && segment.marker != kJfifMarker && !segment.is(kExifSegment)) {
      copy.append("\xFF\xE1").append(bytes_of(length, 2)).append(kXmpSegment.signature).append(xmp);
      is_written = true;
    }
    offsets_matter |= segment.is(kPicturesSegment);
    if (!segment.is(kXmpSegment) && (is_extended || !segment.is(kExtensionSegment))) continue;
    copied += 4 + segment.data.size();
    if (!offsets_matter) continue;
    copy += bytes_of(0xFF00 | kUnusedMarker, 2) + bytes_of(2 + segment.data.size(), 2);
    copy.append(segment.data.size(), '\0');
  }
  copy_until(file.size());
  restate_length(copy, file.size());
  if (is_dropped) drop_jpeg_keywords(copy, is_dropped);
  return copy;
}

}  // namespace facespan::metadata
