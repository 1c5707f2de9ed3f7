#pragma once

#include <string>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/pipeline/model.h"

namespace facespan {

// The model that is installed with the program, trained on FER2013.
Path shipped_expression_model();

// The face upright, framed as the faces of FER2013 are.
Image fer2013_crop(const Image& photo, const Face& face, cv::Size size);

// Labels how each face of a photo looks. Immutable, so threads may share one.
class ExpressionReader {
 public:
  // A model that starts with `face` crops each face by itself; any other gets fer2013_crop().
  // Throws InputError unless the model gives probabilities for images.
  explicit ExpressionReader(Model model);

  const std::vector<std::string>& classes() const { return model_.classes; }

  // A row for each face, with the probability of each class.
  [[nodiscard]] Matrix read(const Image& photo, std::span<const Face> faces) const;

 private:
  Model model_;
};

}  // namespace facespan
