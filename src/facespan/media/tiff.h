#pragma once

// For this module's sources. A TIFF file, an EXIF block and Apple's note in one are all directories
// of tags. libvips shows neither a TIFF's own tags nor that note, and libexif reads no TIFF file.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace facespan::tiff {

enum Tag : std::uint16_t {
  kLivePhoto = 0x11,  // In Apple's note.
  kSubfileType = 0xFE,
  kWidth = 0x100,
  kHeight = 0x101,
  kBitsPerSample = 0x102,
  kCompression = 0x103,
  kModel = 0x110,
  kStripStarts = 0x111,
  kSamplesPerPixel = 0x115,
  kStripLengths = 0x117,
  kArtist = 0x13B,
  kTileStarts = 0x144,
  kTileLengths = 0x145,
  kSubdirectories = 0x14A,
  kXmp = 0x2BC,
  kCopyright = 0x8298,
  kIptc = 0x83BB,
  kPhotoshop = 0x8649,
  kExif = 0x8769,
  kGps = 0x8825,
  kTimeTaken = 0x9003,
  kTimeDigitized = 0x9004,
  kOffsetTaken = 0x9011,
  kMakerNote = 0x927C,
  kSubsecondsTaken = 0x9291,
  kWindowsKeywords = 0x9C9E,
  kPictureList = 0xB002,  // In a JPEG's index of further pictures.
  kDngVersion = 0xC612,
};

constexpr int kTextType = 2;
using Texts = std::map<int, std::string>;  // By their tags.

// A view of `bytes`. Whatever would lie outside them is empty, or zero.
class Directory {
 public:
  static Directory first_in(std::string_view bytes);  // Of a TIFF or BigTIFF.

  // `word` is the width of a place or count: 8 bytes in a BigTIFF.
  Directory(std::string_view bytes, std::size_t start, bool big_endian, std::size_t word = 4);

  bool empty() const { return count_ == 0; }
  std::size_t start() const { return start_; }
  Directory at(std::size_t start) const { return {bytes_, start, big_endian_, word_}; }
  std::size_t next_start() const;

  std::string_view value(Tag tag) const;
  std::vector<std::size_t> numbers(Tag tag, std::size_t most = SIZE_MAX) const;
  std::size_t number(Tag tag) const;
  Texts texts() const;
  std::vector<std::string_view> parts() const;  // Its own bytes, and those of each value.

  bool lacks_pixels() const;  // Whether a strip or tile of its picture ends past the bytes.

 private:
  bool holds(std::size_t place, std::size_t size) const;
  std::size_t read(std::size_t place, std::size_t width) const;
  std::size_t count_width() const { return word_ == 4 ? 2 : word_; }
  std::size_t entry(std::size_t index) const {
    return start_ + count_width() + (4 + 2 * word_) * index;
  }
  std::size_t find(Tag tag) const;  // The place of its entry, or the end of the bytes.
  std::size_t width_in(std::size_t entry) const;
  std::string_view value_in(std::size_t entry) const;

  std::string_view bytes_;
  std::size_t start_;
  bool big_endian_;
  std::size_t word_;
  std::size_t count_;
};

// Where a picture lies in a TIFF file, as libvips counts.
struct Place {
  int page = 0;
  int subdirectory = -1;
  std::size_t start = 0;  // Of its directory.
};

// One for each page that is no thumbnail. None if the file's directories cannot be followed to one.
std::vector<Place> pictures_in(const Directory& first);

// A whole TIFF structure that holds only these.
std::string encode(const Texts& texts);

}  // namespace facespan::tiff
