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
  kModel = 0x110,
  kArtist = 0x13B,
  kSubdirectories = 0x14A,
  kXmp = 0x2BC,
  kCopyright = 0x8298,
  kIptc = 0x83BB,
  kPhotoshop = 0x8649,
  kExif = 0x8769,
  kTimeTaken = 0x9003,
  kTimeDigitized = 0x9004,
  kOffsetTaken = 0x9011,
  kMakerNote = 0x927C,
  kSubsecondsTaken = 0x9291,
  kWindowsKeywords = 0x9C9E,
  kDngVersion = 0xC612,
};

constexpr int kTextType = 2;
using Texts = std::map<int, std::string>;  // By their tags.

// A view of `bytes`. Whatever would lie outside them is empty, or zero.
class Directory {
 public:
  static Directory first_in(std::string_view bytes);
  Directory(std::string_view bytes, std::size_t start, bool big_endian);

  bool empty() const { return count_ == 0; }
  std::size_t start() const { return start_; }
  Directory at(std::size_t start) const { return {bytes_, start, big_endian_}; }
  std::size_t next_start() const;

  std::string_view value(Tag tag) const;
  std::vector<std::uint32_t> numbers(Tag tag) const;  // At most the first 16.
  std::uint32_t number(Tag tag) const;
  Texts texts() const;

 private:
  std::uint32_t read(std::size_t place, std::size_t width) const;
  std::size_t entry(std::size_t index) const { return start_ + 2 + 12 * index; }
  std::size_t find(Tag tag) const;  // The place of its entry, or the end of the bytes.
  std::size_t width_in(std::size_t entry) const;
  std::string_view value_in(std::size_t entry) const;

  std::string_view bytes_;
  std::size_t start_;
  bool big_endian_;
  std::size_t count_;
};

// Where a picture lies in a TIFF file, as libvips counts.
struct Place {
  int page = 0;
  int subdirectory = -1;
};

// One for each page that is no thumbnail. None if the file's directories cannot be followed to one.
std::vector<Place> pictures_in(const Directory& first);

// A whole TIFF structure that holds only these.
std::string encode(const Texts& texts);

}  // namespace facespan::tiff
