#pragma once

#include <string_view>
#include <vector>

#include "facespan/face/face.h"

namespace facespan {

// What makes a photo a poor one to know somebody by.
enum class Flaw { kSmall, kDark, kBlurred, kTurned, kEyesCovered, kMouthCovered };

// A face that is not clear has at least one. `picture` shows the face as `in_picture`. If it is
// empty, what is dark or covered cannot be told.
std::vector<Flaw> flaws_of(const Face& face, const Image& picture, const Face& in_picture);

std::string_view advice_on(Flaw flaw);  // To whoever takes the photo again: "come closer".

}  // namespace facespan
