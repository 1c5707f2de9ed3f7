#include "facespan/media/own_mark.h"

#include <zlib.h>

#include "facespan/media/metadata/bytes.h"

namespace facespan {

std::string with_comment(std::string picture, const std::string& comment) {
  using std::string_literals::operator""s;
  if (picture.starts_with("\x89PNG")) {
    // A chunk is its length, its type, its data and their checksum. The last, IEND, has 12 bytes.
    const std::string chunk = "tEXtComment\0"s + comment;
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    return picture.insert(picture.size() - 12, metadata::bytes_of(chunk.size() - 4, 4) + chunk +
                                                   metadata::bytes_of(checksum, 4));
  }
  // A segment is its marker, its length and its data. This goes before the first table.
  return picture.insert(picture.find("\xFF\xDB"),
                        "\xFF\xFE" + metadata::bytes_of(comment.size() + 2, 2) + comment);
}

}  // namespace facespan
