#pragma once

#include <string>

#include "facespan/core/atomic_file.h"

namespace facespan {

// The comment in each picture and video that facespan writes. Only a file that has it is ever
// replaced, as a copy of "a.heic" is named "a.jpg", and the user may have a photo of that name.
inline const std::string kOwnMark = "Made by facespan";

// How that of an exported crop starts. Unlike the others, these are meant to be trained on.
inline const std::string kCropMark = "facespan export ";

inline bool is_own_output(const Path& file) { return has_any_mark(file, {kOwnMark, kCropMark}); }

// The bytes of a PNG or a JPEG from encode_image(), with a comment of under 200 bytes.
std::string with_comment(std::string picture, const std::string& comment);

inline std::string with_own_mark(std::string picture) {
  return with_comment(std::move(picture), kOwnMark);
}

}  // namespace facespan
