#include "facespan/media/tiff.h"

#include <map>

#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan::metadata {

bool is_tiff(std::string_view file) {
  return file.starts_with({"II*\0", 4}) || file.starts_with({"MM\0*", 4});
}

std::string xmp_of_tiff(std::string_view file) {
  return std::string(tiff::Directory::first_in(file).value(tiff::kXmp));
}

// EXIF is a TIFF with no pixels, and some containers put a few bytes before it.
std::string exif_without(std::string_view exif, const KeywordTest& is_dropped) {
  std::string bytes(exif);
  std::string_view structure = bytes;
  while (!structure.empty() && !is_tiff(structure)) structure.remove_prefix(1);
  const auto first = tiff::Directory::first_in(structure);
  const std::string_view iptc = first.value(tiff::kIptc);
  const std::string_view resources = first.value(tiff::kPhotoshop);
  const std::string_view keywords = first.value(tiff::kWindowsKeywords);
  overwrite(bytes, iptc, iptc_without(iptc, is_dropped));
  overwrite(bytes, resources, photoshop_resources_without(std::string(resources), is_dropped));
  overwrite(bytes, keywords, windows_keywords_without(keywords, is_dropped));
  return bytes;
}

// The packet and a new first directory go at the end, so all else stays where it is.
std::optional<std::string> tiff_with(std::string file, std::string_view xmp,
                                     const KeywordTest& is_dropped) {
  if (is_dropped) file = exif_without(file, is_dropped);
  file.append(file.size() % 2, '\0');
  const auto first = tiff::Directory::first_in(file);
  overwrite(file, first.value(tiff::kXmp), "");

  const Order order = file.starts_with("II") ? Order::kLittle : Order::kBig;
  const auto field = [&](std::size_t number, int size) { return bytes_of(number, size, order); };
  std::map<std::size_t, std::string> entries;  // Each is a tag, a type, a count and a value.
  for (std::size_t i = 0; i < number_at(file, first.start(), 2, order); ++i) {
    const std::string_view entry = slice(file, first.start() + 2 + 12 * i, 12);
    entries[number_at(entry, 0, 2, order)] = entry;
  }
  entries[tiff::kXmp] =
      field(tiff::kXmp, 2) + field(1, 2) + field(xmp.size(), 4) + field(file.size(), 4);

  std::string end = std::string(xmp).append(xmp.size() % 2, '\0');
  const std::size_t start = file.size() + end.size();
  end += field(entries.size(), 2);
  for (const auto& [tag, entry] : entries) end += entry;
  end += field(first.next_start(), 4);
  if (file.size() + end.size() > UINT32_MAX) return std::nullopt;
  file.replace(4, 4, field(start, 4)).append(end);
  return file;
}

}  // namespace facespan::metadata
