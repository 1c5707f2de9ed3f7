#include "facespan/pipeline/model.h"

#include <ranges>

#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/pca.h"
#include "facespan/pipeline/clip_reader.h"

namespace facespan {

Vector Model::describe(const Image& image) const {
  if (takes_clips()) return describer->describe(describer->clips()->read(image));
  if (!takes_images()) throw InputError("the model was trained on a table, so it takes no images");
  return describer->describe({.image = image}, form);
}

Matrix Model::vectors(MatrixView inputs, Index count) const {
  require_width(inputs, form.width);
  Matrix result =
      hidden ? select_columns(inputs, halves_of(form.shape, *hidden).visible) : Matrix(inputs);
  for (const FittedPointer& transform : transforms | std::views::take(count)) {
    result = transform->apply(result);
  }
  return result;
}

Matrix Model::scores(MatrixView inputs) const {
  if (!classifies()) throw InputError("'{}' names no classes", pipeline.text());
  return spread_scores(estimator->apply(vectors(inputs)), learnt_classes, std::ssize(classes));
}

ScoreKind Model::score_kind() const {
  if (!classifies()) throw InputError("'{}' names no classes", pipeline.text());
  return Plan::of(pipeline).estimator()->score_kind(static_cast<int>(learnt_classes.size()));
}

Matrix Model::completed(MatrixView inputs) const {
  if (!hidden) throw InputError("'{}' was not trained to complete images", pipeline.text());
  const std::vector<Index> places = halves_of(form.shape, *hidden).hidden;
  const Matrix filling = estimator->apply(vectors(inputs));
  require_width(filling, std::ssize(places));
  Matrix result = inputs;
  result(Eigen::placeholders::all, places) = filling;
  return result;
}

bool Model::reconstructs() const {
  return takes_pixels() && !hidden && transform_as<Pca>(0) != nullptr;
}

Matrix Model::reconstructed(MatrixView inputs) const {
  if (!reconstructs()) throw InputError("'{}' is no PCA of pixels", pipeline.text());
  return transform_as<Pca>(0)->reconstruct(vectors(inputs, 1));
}

Matrix spread_scores(MatrixView scores, const std::vector<int>& learnt, Index classes) {
  require_width(scores, std::ssize(learnt));
  Matrix result = Matrix::Constant(scores.rows(), classes, kNoScore);
  for (Index i = 0; i < scores.cols(); ++i) result.col(learnt[i]) = scores.col(i);
  return result;
}

}  // namespace facespan
