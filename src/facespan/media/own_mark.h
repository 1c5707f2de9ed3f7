#pragma once

#include <string>

namespace facespan {

// The comment in each picture and video that facespan writes. Only a file that has it is ever
// replaced, as a copy of "a.heic" is named "a.jpg", and the user may have a photo of that name.
inline const std::string kOwnMark = "Made by facespan";

// The bytes of a PNG or a JPEG from encode_image(), with a comment of under 200 bytes.
std::string with_comment(std::string picture, const std::string& comment);

inline std::string with_own_mark(std::string picture) {
  return with_comment(std::move(picture), kOwnMark);
}

}  // namespace facespan
