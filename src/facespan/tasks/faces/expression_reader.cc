#include "facespan/tasks/faces/expression_reader.h"

#include "facespan/core/installation.h"
#include "facespan/face/describe/align.h"

namespace facespan {

Path shipped_expression_model() { return share_folder() / "expressions.model"; }

Image fer2013_crop(const Image& photo, const Face& face, cv::Size size) {
  // As fractions of the side: the medians of YuNet's landmarks on FER2013's training faces.
  Landmarks places{
      {{0.317F, 0.393F}, {0.683F, 0.393F}, {0.5F, 0.6F}, {0.351F, 0.755F}, {0.649F, 0.755F}}};
  for (cv::Point2f& place : places)
    place = {place.x * size.width - 0.5F, place.y * size.height - 0.5F};
  return aligned(photo, face.landmarks, places, size, Border::kContinued);
}

ExpressionReader::ExpressionReader(Model model) : model_(std::move(model)) {
  if (!model_.takes_images() || !model_.classifies() || model_.score_kind().name != "probability") {
    throw InputError(
        "expressions need a model of images that gives probabilities; train one that "
        "ends in cnn, mlp or logistic");
  }
}

Matrix ExpressionReader::read(const Image& photo, std::span<const Face> faces) const {
  if (faces.empty()) return {};
  const cv::Size size(model_.form.shape.width, model_.form.shape.height);
  Matrix inputs(faces.size(), model_.form.width);
  for (Index i = 0; i < inputs.rows(); ++i) {
    const Specimen specimen = model_.describer->plan().needs_detector
                                  ? Specimen{photo, photo, faces[i]}
                                  : Specimen{fer2013_crop(photo, faces[i], size)};
    inputs.row(i) = model_.describer->describe(specimen, model_.form);
  }
  return model_.scores(inputs).cwiseMax(0);  // A class that was not learnt gets 0.
}

}  // namespace facespan
