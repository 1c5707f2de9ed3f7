#include "facespan/learn/ridge.h"

#include <optional>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/serial_blas.h"
#include "facespan/learn/centered_rows.h"

namespace facespan {
namespace {

Matrix with_ones(MatrixView samples) {
  Matrix result(samples.rows(), samples.cols() + 1);
  result.leftCols(samples.cols()) = samples;
  result.rightCols(1).setOnes();
  return result;
}

Vector origin_for(MatrixView values, const Vector& weights, bool centered) {
  const Vector mean = column_means(values, weights);
  return centered ? mean : Vector::Zero(mean.size());
}

// Applies a factor for each eigenvalue to rows that are given along the eigenvectors.
PreciseMatrix scaled_columns(const PreciseMatrix& rows, const PreciseVector& factors) {
  return rows.array().rowwise() * factors.array();
}

PreciseVector inverses(const Spectrum& spectrum, double lambda) {
  return (spectrum.values.array() + lambda).inverse();
}

}  // namespace

// Either intercept, with any weights, comes down to |ZW - Y|^2 + lambda |W|^2. That is solved in
// the dual if Z is wide, and else in the primal.
struct RidgePath::Problem {
  Problem(MatrixView samples, MatrixView raw_targets, Intercept intercept, const Vector& weights)
      : free(intercept == Intercept::kFree),
        scales(weights.size() > 0 ? Vector(weights.cwiseSqrt()) : Vector::Ones(samples.rows())) {
    if (raw_targets.rows() != samples.rows() || scales.size() != samples.rows()) {
      throw InputError("there are {} rows but {} targets and {} weights", samples.rows(),
                       raw_targets.rows(), scales.size());
    }
    if (free) {
      z.emplace(samples, origin_for(samples, weights, true), scales);
    } else {
      extended = with_ones(samples);
      z.emplace(extended, origin_for(extended, weights, false), scales);
    }
    target_mean = origin_for(raw_targets, weights, free);
    targets = (raw_targets.rowwise() - target_mean).transpose();
    targets.array().rowwise() *= scales.array();
  }

  // The direction, among the rows, that a free intercept fits; else zero.
  PreciseVector intercept_axis() const {
    return scales.cast<double>().normalized() * (free ? 1 : 0);
  }

  PreciseMatrix square() const {
    PreciseMatrix result = z->square();
    if (z->wide()) project_out(result, intercept_axis());
    return result;
  }

  PreciseMatrix right_side() const {
    return (z->wide() ? targets : z->combine(targets)).cast<double>();
  }

  LinearMap map_from(const PreciseMatrix& solution) const {
    Matrix axes = solution.cast<float>();
    if (z->wide()) axes = z->combine(axes);
    if (free) return {z->mean(), std::move(axes), target_mean};
    const Index width = axes.cols() - 1;
    return {Vector::Zero(width), axes.leftCols(width), axes.col(width)};
  }

  bool free;
  Vector scales;
  Matrix extended;
  std::optional<CenteredRows> z;
  Vector target_mean;
  Matrix targets;  // Y', k x n
};

void RidgeOptions::validate() const {
  if (!(lambda >= 0)) throw InputError("lambda cannot be {}; give zero or more", lambda);
}

Ridge Ridge::fit(MatrixView samples, MatrixView targets, const RidgeOptions& options,
                 const Vector& weights) {
  options.validate();
  const RidgePath::Problem problem(samples, targets, options.intercept, weights);
  const SerialBlas serial(problem.z->narrow());
  PreciseMatrix square = problem.square();
  // Cholesky's method is ten times as fast, but needs a lambda that drowns the rounding error.
  if (options.lambda > 10 * rounding_error(square.rows()) * square.diagonal().maxCoeff()) {
    square.diagonal().array() += options.lambda;
    return Ridge(problem.map_from(solve_positive(std::move(square), problem.right_side())));
  }
  const Spectrum spectrum = eigenpairs(std::move(square));
  const PreciseMatrix along = problem.right_side() * spectrum.vectors.transpose();
  return Ridge(problem.map_from(scaled_columns(along, inverses(spectrum, options.lambda)) *
                                spectrum.vectors));
}

RidgePath::RidgePath(MatrixView samples, MatrixView targets, Intercept intercept,
                     const Vector& weights)
    : problem_(std::make_unique<Problem>(samples, targets, intercept, weights)) {
  const SerialBlas serial(problem_->z->narrow());
  spectrum_ = eigenpairs(problem_->square());
}

RidgePath::~RidgePath() = default;

std::vector<Matrix> RidgePath::predict(MatrixView queries, std::span<const double> lambdas) const {
  const CenteredRows& z = *problem_->z;
  Matrix inputs = problem_->free ? Matrix(queries) : with_ones(queries);
  require_width(inputs, z.mean().size());
  inputs.rowwise() -= z.mean();
  if (z.wide()) inputs = z.project(inputs).transpose();
  const Matrix rotated = row_products(inputs, spectrum_.vectors.cast<float>());
  const PreciseMatrix along = problem_->right_side() * spectrum_.vectors.transpose();

  std::vector<Matrix> predictions;
  for (const double lambda : lambdas) {
    const Matrix solution = scaled_columns(along, inverses(spectrum_, lambda)).cast<float>();
    predictions.emplace_back(row_products(rotated, solution).rowwise() + problem_->target_mean);
  }
  return predictions;
}

// With the hat matrix H, a group's residuals without it are (I - H)^-1 of its residuals with it,
// both taken over the group's rows alone.
std::vector<Matrix> RidgePath::leave_out(const std::vector<std::vector<Index>>& groups,
                                         std::span<const double> lambdas) const {
  const Problem& problem = *problem_;
  const SerialBlas serial(problem.z->narrow());
  const bool dual = problem.z->wide();
  const PreciseVector& values = spectrum_.values;
  const PreciseMatrix basis =  // n x r, orthonormal columns
      dual ? PreciseMatrix(spectrum_.vectors.transpose())
           : scaled_columns(problem.z->project(spectrum_.vectors.cast<float>()).cast<double>(),
                            values.cwiseSqrt().cwiseInverse());
  const PreciseMatrix targets = problem.targets.cast<double>();
  const PreciseMatrix along = targets * basis;
  const PreciseVector axis = problem.intercept_axis();
  // Where the fit is exact, both sides of the formula vanish; a tiny lambda gives their limit.
  const double least_lambda = values.size() > 0 ? 1e-5 * values.minCoeff() : 1;
  // The primal's basis is only as orthonormal as single precision makes it.
  const double one = dual ? 1 + 1e-13 : 1 + 1e-4;
  const PreciseMatrix unexplained = targets - targets * axis.transpose() * axis;

  const PreciseMatrix squared_basis = basis.cwiseAbs2();
  std::vector<Matrix> predictions(lambdas.size());
  parallel_for(std::ssize(lambdas), [&](Index i) {
    const PreciseVector kept =
        values.cwiseProduct(inverses(spectrum_, std::max(lambdas[i], least_lambda)));
    const PreciseMatrix residuals = unexplained - scaled_columns(along, kept) * basis.transpose();
    const PreciseVector leverages = kept * squared_basis.transpose() + axis.cwiseAbs2();
    predictions[i].resize(targets.cols(), targets.rows());
    const auto predict = [&](Index row, const auto& error) {
      predictions[i].row(row) =
          (targets.col(row) - error).transpose().template cast<float>() / problem.scales(row) +
          problem.target_mean;
    };
    for (const std::vector<Index>& rows : groups) {
      if (const Index row = rows.front(); rows.size() == 1) {  // The usual case is a division.
        predict(row, residuals.col(row) / (one - leverages(row)));
        continue;
      }
      const PreciseMatrix own = basis(rows, Eigen::placeholders::all);
      const PreciseVector own_axis = axis(rows);
      PreciseMatrix system = -scaled_columns(own, kept) * own.transpose();
      system -= own_axis.transpose() * own_axis;
      system.diagonal().array() += one;
      const PreciseMatrix errors =
          solve_positive(std::move(system), residuals(Eigen::placeholders::all, rows));
      for (Index j = 0; j < std::ssize(rows); ++j) predict(rows[j], errors.col(j));
    }
  });
  return predictions;
}

}  // namespace facespan
