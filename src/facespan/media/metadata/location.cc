// One file may hold its position many times: in its EXIF and XMP, in those of a preview or a gain
// map, and in the clip of a motion photo. So these look through all its bytes for each way of
// writing one, in place of following each container's own structure.

#include "facespan/media/metadata/location.h"

#include <cstring>
#include <fstream>
#include <regex>

#include "facespan/media/image_file.h"
#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"
#include "facespan/media/tiff.h"

namespace facespan {
namespace metadata {
namespace {

using std::string_view_literals::operator""sv;

void for_each_match(std::string_view bytes, std::string_view sought,
                    const std::function<void(std::size_t)>& take) {
  for (std::size_t at = 0; const void* found = memmem(bytes.data() + at, bytes.size() - at,
                                                      sought.data(), sought.size());) {
    at = static_cast<const char*>(found) - bytes.data();
    take(at++);
  }
}

// Coded pixels may pass for the start of EXIF, but not for a directory whose first tag is one of
// GPS.
void erase_gps_directory(std::string& bytes, const tiff::Directory& gps, bool is_big_endian) {
  constexpr std::size_t kLastGpsTag = 0x1F;
  const std::vector<std::string_view> parts = gps.parts();
  if (parts.empty() || parts.size() > 2 * kLastGpsTag ||
      number_at(parts[0], 2, 2, is_big_endian ? Order::kBig : Order::kLittle) > kLastGpsTag)
    return;
  for (const std::string_view part : parts) overwrite(bytes, part, "");
}

void erase_from_exif(std::string& bytes) {
  // Olympus's and Panasonic's RAW files have other numbers in place of TIFF's 42.
  for (const std::string_view start :
       {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv, "IIR"sv, "IIU\0"sv, "MMOR"sv}) {
    const bool is_big_endian = start[0] == 'M';
    for_each_match(bytes, start, [&](std::size_t at) {
      const std::string_view exif = std::string_view(bytes).substr(at);
      if (exif.size() < 8) return;
      tiff::Directory first = tiff::Directory::first_in(exif);
      if (first.empty() && at == 0)
        first = {exif, number_at(exif, 4, 4, is_big_endian ? Order::kBig : Order::kLittle),
                 is_big_endian};
      const bool is_canons_own = at >= 4 && bytes.compare(at - 4, 4, "CMT4") == 0;  // In a CR3.
      erase_gps_directory(bytes, is_canons_own ? first : first.at(first.number(tiff::kGps)),
                          is_big_endian);
    });
  }
}

// Puts spaces in the place of each match near `at`.
void blank_matches(std::string& bytes, std::size_t at, const std::regex& pattern) {
  constexpr std::size_t kBefore = 64;
  constexpr std::size_t kAround = 240;
  const std::string_view near = std::string_view(bytes).substr(at - std::min(at, kBefore), kAround);
  std::vector<std::string_view> found;
  for (std::cregex_iterator match(near.data(), near.data() + near.size(), pattern), end;
       match != end; ++match)
    found.emplace_back((*match)[0].first, (*match)[0].second);
  for (const std::string_view part : found) overwrite(bytes, part, std::string(part.size(), ' '));
}

void erase_from_xmp(std::string& bytes) {
  const std::string name = R"([\w-]+:\w*(?:(?:Lat|Longt?|Alt)itude|GPSCoordinates)\w*)";
  static const std::regex kProperty("<(" + name + R"()>[^<]*</\1>|)" + name +
                                    R"(\s*=\s*(?:"[^"]*"|'[^']*'))");
  for (const std::string_view word : {"itude", "GPSCoordinates"})
    for_each_match(bytes, word, [&](std::size_t at) { blank_matches(bytes, at, kProperty); });
}

// A box of an MP4 or a JPEG XL, which becomes one that readers pass over.
void erase_boxes(std::string& bytes, std::string_view start, std::size_t longest) {
  for_each_match(bytes, start, [&](std::size_t at) {
    const std::size_t size = at < 4 ? 0 : number_at(bytes, at - 4, 4);
    if (size >= 12 && size <= longest)
      overwrite(bytes, std::string_view(bytes).substr(at, size - 4), "free");
  });
}

void erase_from_video(std::string& bytes) {
  constexpr std::size_t kLongestBox = 512;
  erase_boxes(bytes, "\xA9xyz", kLongestBox);
  erase_boxes(bytes, "loci\0\0\0\0", kLongestBox);
  // Apple's and Matroska's tags hold it as text, in the form of ISO 6709.
  static const std::regex kPoint(R"([+-]\d+\.\d+[+-]\d+\.\d+(?:[+-][\d.]+)?/?)");
  for (const std::string_view tag : {"data\0\0\0\1"sv, "LOCATION"sv})
    for_each_match(bytes, tag, [&](std::size_t at) { blank_matches(bytes, at, kPoint); });
  // GoPro's track of positions: a key, a type and the size of a sample, then their number.
  for (const std::string_view key : {"GPS5l\x14"sv, "GPS9? "sv}) {
    for_each_match(bytes, key, [&](std::size_t at) {
      if (at + 8 <= bytes.size())
        overwrite(bytes,
                  std::string_view(bytes).substr(at + 8, key.back() * number_at(bytes, at + 6, 2)),
                  "");
    });
  }
}

void erase_location(std::string& bytes) {
  erase_from_exif(bytes);
  erase_from_xmp(bytes);
  erase_from_video(bytes);
  // What is compressed cannot be changed where it lies, and goes whole.
  for (const std::string_view packed : {"brobExif", "brobxml "})
    erase_boxes(bytes, packed, bytes.size());
  if (is_png(bytes)) erase_packed_metadata_of_png(bytes);
}

}  // namespace
}  // namespace metadata

void read_to_share(const Path& file, Location location,
                   const std::function<bool(std::string_view)>& take) {
  constexpr std::size_t kPiece = 8 << 20;
  constexpr std::size_t kOverlap = 1 << 20;  // Longer than any of a video's tags.
  constexpr std::uintmax_t kLargestPhoto = 1'000'000'000;
  check_photo_file(file);
  const bool erases = location == Location::kErased;
  // A photo is taken whole, as its directories point anywhere in it.
  const std::uintmax_t size = std::filesystem::file_size(file);
  const std::size_t piece = std::min<std::uintmax_t>(
      size + 1, erases && has_photo_extension(file) ? kLargestPhoto : kPiece);

  std::ifstream input(file, std::ios::binary);
  for (std::string bytes; input;) {
    const std::size_t held = bytes.size();
    bytes.resize(held + piece);
    bytes.resize(held + input.read(&bytes[held], static_cast<std::streamsize>(piece)).gcount());
    if (!input && !input.eof()) throw PhotoError(file, std::strerror(errno));
    try {
      if (erases) metadata::erase_location(bytes);
    } catch (const InputError& error) {
      throw PhotoError(file, error.what());
    }
    const std::size_t done = bytes.size() - (input ? std::min(kOverlap, bytes.size()) : 0);
    if (!take({bytes.data(), done})) return;
    bytes.erase(0, done);
  }
}

}  // namespace facespan
