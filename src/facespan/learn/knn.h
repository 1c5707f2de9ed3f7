#pragma once

#include <vector>

#include "facespan/learn/labels.h"
#include "facespan/learn/tensors.h"

namespace facespan {

enum class DistanceMetric {
  kEuclidean,
  kL1,
  kCosine,     // 1 - cosine
  kChiSquare,  // The sum of (x - z)^2 / (|x| + |z|), for histograms.
};

// The distance of each row of `left` from each of `right`: m x d and n x d -> m x n.
Matrix distances(MatrixView left, MatrixView right, DistanceMetric metric);

struct KnnOptions {
  int k = 1;
  DistanceMetric metric = DistanceMetric::kEuclidean;
  ClassWeight class_weight = ClassWeight::kNone;

  void validate(Index rows) const;
};

struct Neighbor {
  Index row = 0;  // Among the training samples.
  int label = 0;
  float distance = 0;
};

// Classification by the nearest training samples (Cover and Hart, 1967).
class Knn {
 public:
  // Throws InputError if there are fewer than k samples.
  static Knn fit(MatrixView samples, const Labels& labels, const KnnOptions& options = {});

  // m x d -> m x classes. With k = 1, the distance to the class's nearest sample, negated. Else the
  // class's share of the votes, plus a hundredth of a vote at most that ranks equals by distance.
  [[nodiscard]] Matrix scores(MatrixView samples) const;

  DistanceMetric metric() const { return options_.metric; }

  Tensors save() const;
  static Knn load(const Tensors& tensors);

 private:
  Knn(Matrix samples, Labels labels, const KnnOptions& options);

  std::vector<Neighbor> nearest(VectorView to_samples, Index count) const;
  Vector score(VectorView to_samples) const;

  Matrix samples_;
  Labels labels_;
  KnnOptions options_;
  Vector votes_;  // Of each sample.
};

}  // namespace facespan
