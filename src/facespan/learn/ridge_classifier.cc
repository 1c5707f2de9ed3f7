#include "facespan/learn/ridge_classifier.h"

#include "facespan/core/error.h"

namespace facespan {

void TargetCodes::validate() const {
  if (off == on) throw InputError("the two target codes must differ, but both are {}", on);
}

Matrix TargetCodes::encode(const Labels& labels) const {
  Matrix targets = Matrix::Constant(labels.size(), labels.classes, off);
  for (Index row = 0; row < labels.size(); ++row) targets(row, labels.of_row[row]) = on;
  return labels.classes == 2 ? targets.rightCols(1) : targets;
}

Matrix TargetCodes::scores(MatrixView outputs) const {
  const Matrix margins = (outputs.array() - (on + off) / 2) * (2 / (on - off));
  return margins.cols() == 1 ? product(margins, Matrix{{-1, 1}}) : softmax(margins);
}

RidgeClassifier RidgeClassifier::fit(MatrixView samples, const Labels& labels,
                                     const RidgeClassifierOptions& options) {
  labels.validate(samples.rows());
  options.codes.validate();
  return {Ridge::fit(samples, options.codes.encode(labels), options.ridge,
                     row_weights(labels, options.class_weight)),
          options.codes};
}

Matrix RidgeClassifier::scores(MatrixView samples) const {
  return codes_.scores(ridge_.predict(samples));
}

Tensors RidgeClassifier::save() const {
  Tensors tensors = ridge_.save();
  tensors.put("codes", Matrix{{codes_.off, codes_.on}});
  return tensors;
}

RidgeClassifier RidgeClassifier::load(const Tensors& tensors) {
  const Vector values = tensors.vector("codes", 2);
  const TargetCodes codes{values(0), values(1)};
  codes.validate();
  return {Ridge::load(tensors), codes};
}

}  // namespace facespan
