#include "facespan/media/own_mark.h"

#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan {

std::string with_comment(std::string picture, const std::string& comment) {
  using std::string_literals::operator""s;
  if (picture.starts_with("\x89PNG")) {
    constexpr std::size_t kEndChunk = 12;
    return picture.insert(picture.size() - kEndChunk,
                          metadata::png_chunk("tEXt", "Comment\0"s + comment));
  }
  // A segment is its marker, its length and its data. This goes before the first table.
  return picture.insert(picture.find("\xFF\xDB"),
                        "\xFF\xFE" + metadata::bytes_of(comment.size() + 2, 2) + comment);
}

}  // namespace facespan
