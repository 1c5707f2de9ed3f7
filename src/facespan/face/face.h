#pragma once

#include <array>
#include <span>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"

namespace facespan {

// The eyes, the tip of the nose and the corners of the mouth; of each pair, the picture's left
// first.
using Landmarks = std::array<cv::Point2f, 5>;

struct Face {
  Box box;
  float confidence = 0;  // From 0 to 1; comparable only between faces from one detector.
  Landmarks landmarks;
};

// How well a face can be recognised, from 0 to 1: low if it is tiny, blurred or side-on.
float clarity(const Image& photo, const Face& face);

// The embeddings of faces that are less clear resemble one another, whoever they show.
constexpr float kClearEnough = 0.5F;

// Which of `faces`, which must not be empty, the photo is of: the one that is large and central.
Index main_face(std::span<const Face> faces, cv::Size photo);

}  // namespace facespan
