#include "facespan/learn/knn.h"

#include <numeric>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/learn/centered_rows.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

Matrix euclidean_distances(MatrixView left, MatrixView right) {
  // About any point among the samples, |x|^2 + |z|^2 - 2 x.z loses fewer digits than about zero.
  const Vector origin = right.row(0);
  const Matrix shifted = left.rowwise() - origin;
  Matrix result = CenteredRows(right, origin).project(shifted).transpose();
  Vector lengths(right.rows());
  for (Index j = 0; j < right.rows(); ++j) lengths(j) = (right.row(j) - origin).squaredNorm();
  parallel_for(left.rows(), [&](Index i) {
    const float length = shifted.row(i).squaredNorm();
    for (Index j = 0; j < right.rows(); ++j) {
      const float squared = length + lengths(j) - 2 * result(i, j);
      const bool cancelled = squared < 1e-3F * (length + lengths(j));
      result(i, j) = cancelled ? (left.row(i) - right.row(j)).norm() : std::sqrt(squared);
    }
  });
  return result;
}

Matrix cosine_distances(MatrixView left, MatrixView right) {
  const Vector lengths = right.rowwise().norm().cwiseMax(1e-30F);
  const Matrix products = row_products(unit_rows(left), right);
  return (1 - products.array().rowwise() / lengths.array()).max(0.0F);
}

template <class Distance>
Matrix each_distance(MatrixView left, MatrixView right, Distance distance) {
  Matrix result(left.rows(), right.rows());
  parallel_for(right.rows(), [&](Index j) {
    for (Index i = 0; i < left.rows(); ++i) {
      result(i, j) = distance(left.row(i).array(), right.row(j).array());
    }
  });
  return result;
}

}  // namespace

Matrix distances(MatrixView left, MatrixView right, DistanceMetric metric) {
  require_width(left, right.cols());
  if (metric == DistanceMetric::kEuclidean) return euclidean_distances(left, right);
  if (metric == DistanceMetric::kCosine) return cosine_distances(left, right);
  if (metric == DistanceMetric::kL1) {
    return each_distance(left, right,
                         [](const auto& x, const auto& z) { return (x - z).abs().sum(); });
  }
  return each_distance(left, right, [](const auto& x, const auto& z) {
    return ((x - z).square() / (x.abs() + z.abs() + 1e-30F)).sum();
  });
}

void KnnOptions::validate(Index rows) const {
  if (k < 1 || k > rows) {
    throw InputError("cannot take {0} neighbours from {1} training samples; choose k from 1 to {1}",
                     k, rows);
  }
}

Knn::Knn(Matrix samples, Labels labels, const KnnOptions& options)
    : samples_(std::move(samples)), labels_(std::move(labels)), options_(options) {
  labels_.validate(samples_.rows());
  if (!samples_.allFinite())
    throw InputError("the samples hold a value that is not a finite number");
  options.validate(samples_.rows());
  votes_ = row_weights(labels_, options.class_weight);
}

Knn Knn::fit(MatrixView samples, const Labels& labels, const KnnOptions& options) {
  return {samples, labels, options};
}

std::vector<Neighbor> Knn::nearest(VectorView to_samples, Index count) const {
  std::vector<Neighbor> all(to_samples.size());
  for (Index row = 0; row < to_samples.size(); ++row) {
    all[row] = {row, labels_.of_row[row], to_samples(row)};
  }
  count = std::clamp<Index>(count, 0, to_samples.size());
  std::ranges::partial_sort(all, all.begin() + count, {}, [](const Neighbor& neighbor) {
    return std::pair(neighbor.distance, neighbor.row);
  });
  all.resize(count);
  return all;
}

Vector Knn::score(VectorView to_samples) const {
  const int classes = labels_.classes;
  Vector closest = Vector::Constant(classes, std::numeric_limits<float>::max());
  for (Index row = 0; row < to_samples.size(); ++row) {
    float& distance = closest(labels_.of_row[row]);
    distance = std::min(distance, to_samples(row));
  }
  if (options_.k == 1) return -closest;

  Vector votes = Vector::Zero(classes);
  for (const Neighbor& voter : nearest(to_samples, options_.k)) {
    votes(voter.label) += votes_(voter.row);
  }
  const float tie_break = 0.01F * votes_.minCoeff();
  const float total = votes.sum() + tie_break;
  std::vector<int> farthest_first(classes);
  std::iota(farthest_first.begin(), farthest_first.end(), 0);
  std::ranges::stable_sort(farthest_first, std::greater(),
                           [&](int label) { return closest(label); });
  for (int rank = 0; rank < classes; ++rank) {
    votes(farthest_first[rank]) += tie_break * rank / (classes - 1);
  }
  return votes / total;
}

Matrix Knn::scores(MatrixView samples) const {
  constexpr Index kBlock = 512;
  Matrix result(samples.rows(), labels_.classes);
  Progress progress("Finding neighbours", samples.rows());
  for (Index start = 0; start < samples.rows(); start += kBlock) {
    const Index size = std::min(kBlock, samples.rows() - start);
    const Matrix block = distances(samples.middleRows(start, size), samples_, options_.metric);
    parallel_for(size, [&](Index i) { result.row(start + i) = score(block.row(i)); });
    progress.advance(size);
  }
  return result;
}

Tensors Knn::save() const {
  Tensors tensors;
  tensors.put("samples", samples_);
  tensors.put("labels", as_row(labels_.of_row));
  tensors.put_number("k", options_.k);
  tensors.put_number("metric", static_cast<int>(options_.metric));
  tensors.put_number("class_weight", static_cast<int>(options_.class_weight));
  return tensors;
}

Knn Knn::load(const Tensors& tensors) {
  const Matrix& samples = tensors.get("samples");
  const auto rows = static_cast<int>(samples.rows());
  Labels labels{.of_row = tensors.integers("labels", 0, rows - 1)};
  labels.classes = std::ranges::max(labels.of_row) + 1;
  return {samples,
          std::move(labels),
          {.k = tensors.integer("k", 1, rows),
           .metric = static_cast<DistanceMetric>(tensors.integer("metric", 0, 3)),
           .class_weight = static_cast<ClassWeight>(tensors.integer("class_weight", 0, 1))}};
}

}  // namespace facespan
