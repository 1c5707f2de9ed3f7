#include "facespan/media/own_mark.h"

namespace facespan {

// libvips writes a comment only along with all other metadata.
std::string with_own_mark(std::string picture) {
  using std::string_literals::operator""s;
  if (picture.starts_with("\x89PNG")) {
    // A chunk is its length, its type, its data and their checksum. The last, IEND, has 12 bytes.
    return picture.insert(picture.size() - 12,
                          "\0\0\0\x18"s + "tEXtComment\0"s + kOwnMark + "\x68\xF7\xB1\x16");
  }
  // A segment is its marker, its length and its data. This goes before the first table.
  return picture.insert(picture.find("\xFF\xDB"), "\xFF\xFE\0\x12"s + kOwnMark);
}

}  // namespace facespan
