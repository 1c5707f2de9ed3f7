#pragma once

#include <memory>
#include <span>
#include <vector>

#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/linear_map.h"

namespace facespan {

enum class Intercept {
  kFree,       // Not penalised.
  kPenalized,  // The weight of a column of ones, penalised like the others.
};

struct RidgeOptions {
  // Minimises |XW + b - Y|^2 + lambda |W|^2, as sums. Zero gives the solution of least norm.
  double lambda = 1;
  Intercept intercept = Intercept::kFree;

  void validate() const;
};

// Ridge regression (Hoerl and Kennard, 1970) with any number of outputs.
class Ridge {
 public:
  // `samples` is n x d and `targets` n x k. `weights` has one per row, or none.
  static Ridge fit(MatrixView samples, MatrixView targets, const RidgeOptions& options = {},
                   const Vector& weights = {});

  [[nodiscard]] Matrix predict(MatrixView samples) const { return map_.apply(samples); }

  const Matrix& weights() const { return map_.axes; }  // k x d

  Tensors save() const { return map_.save(); }
  static Ridge load(const Tensors& tensors) { return Ridge(LinearMap::load(tensors)); }

 private:
  explicit Ridge(LinearMap map) : map_(std::move(map)) {}

  LinearMap map_;
};

// Ridge regression at many lambdas for the price of one decomposition. `samples` must outlive it.
class RidgePath {
 public:
  RidgePath(MatrixView samples, MatrixView targets, Intercept intercept,
            const Vector& weights = {});
  ~RidgePath();
  RidgePath(const RidgePath&) = delete;
  RidgePath& operator=(const RidgePath&) = delete;

  // For each lambda, what Ridge::fit would predict for the queries.
  std::vector<Matrix> predict(MatrixView queries, std::span<const double> lambdas) const;

  // For each lambda, what a fit without its group would predict for each row: exact
  // leave-one-out, with no refitting. The groups hold each row once.
  std::vector<Matrix> leave_out(const std::vector<std::vector<Index>>& groups,
                                std::span<const double> lambdas) const;

  struct Problem;

 private:
  std::unique_ptr<const Problem> problem_;
  Spectrum spectrum_;
};

}  // namespace facespan
