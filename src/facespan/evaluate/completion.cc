#include <cmath>

#include "facespan/evaluate/protocol.h"

namespace facespan {
namespace {

// `filled` and `truth` hold only the hidden pixels.
std::vector<FillError> fill_errors(const Rows& rows, MatrixView filled, MatrixView truth) {
  std::vector<FillError> errors;
  errors.reserve(rows.size());
  for (Index i = 0; i < truth.rows(); ++i) {
    const Eigen::ArrayXd real = truth.row(i).cast<double>();
    const Eigen::ArrayXd miss = (filled.row(i) - truth.row(i)).cast<double>().cwiseAbs();
    errors.push_back({rows[i], miss.square().mean(), (real > 0).select(miss / real, 0).sum(),
                      static_cast<double>((real > 0).count())});
  }
  return errors;
}

// Pooled over all the pixels.
std::vector<Measure> pooled(const std::vector<FillError>& errors, const std::string& prefix) {
  if (errors.empty()) return {};
  FillError sum;
  for (const FillError& error : errors) {
    sum.mean_square += error.mean_square;
    sum.relative_sum += error.relative_sum;
    sum.lit += error.lit;
  }
  return {{prefix + "rmse", std::sqrt(sum.mean_square / static_cast<double>(errors.size()))},
          {prefix + "mape", sum.relative_sum / std::max(sum.lit, 1.0)}};
}

class Completion : public Protocol {
 public:
  Completion(const Workspace& workspace, const EvaluationOptions& options)
      : workspace_(workspace),
        hidden_(parse_half(options.hide)),
        clusters_(Clusters::of(workspace.data())) {}

  std::string description() const override {
    return fmt::format("filling in the {} half of each test image", name_of(hidden_));
  }
  std::string headline() const override { return "rmse"; }
  std::string baseline_name() const override { return "the mean image"; }

  Findings test(const Model& model, const Split& split, Index /*index*/) const override {
    return test_filler(model.pipeline, split,
                       [&](MatrixView inputs) { return model.completed(inputs); });
  }

  Findings test_baseline(const Pipeline& pipeline, const Split& split,
                         Index /*index*/) const override {
    const Vector mean = TestRows::of(workspace_, pipeline, split.training).inputs.colwise().mean();
    return test_filler(pipeline, split,
                       [&](MatrixView inputs) { return mean.replicate(inputs.rows(), 1); });
  }

  Round measure(const Findings& findings) const override {
    Round round{.measures = pooled(findings.fills, "")};
    if (round.measures.empty()) return round;
    Measure& rmse = round.measures[0];
    Measure& mape = round.measures[1];
    const auto count = static_cast<double>(findings.fills.size());
    double lit = 0;
    for (const FillError& error : findings.fills) lit += error.lit;
    for (const FillError& error : findings.fills) {
      const int cluster = clusters_.of_row[error.row];
      // The root's tangent at the mean square.
      const double root = rmse.value > 0 ? (rmse.value + error.mean_square / rmse.value) / 2 : 0;
      rmse.terms.add(cluster, root / count, 1 / count);
      if (lit > 0) mape.terms.add(cluster, error.relative_sum / lit, error.lit / lit);
    }
    return round;
  }

 private:
  Findings test_filler(const Pipeline& pipeline, const Split& split,
                       const std::function<Matrix(MatrixView)>& fill) const {
    const std::vector<Index> places =
        halves_of(workspace_.form(pipeline, split.training).shape, hidden_).hidden;
    const auto errors_on = [&](const TestRows& rows) {
      return fill_errors(rows.usable, select_columns(fill(rows.inputs), places),
                         select_columns(rows.inputs, places));
    };
    const TestRows unseen = TestRows::of(workspace_, pipeline, split.test);
    const TestRows seen =
        TestRows::of(workspace_, pipeline, evenly_chosen(split.training, kMaxTrainingRowsScored));
    return {.rejections = unseen.rejections,
            .measures = pooled(errors_on(seen), "training_"),
            .fills = errors_on(unseen)};
  }

  const Workspace& workspace_;
  Half hidden_;
  Clusters clusters_;
};

}  // namespace

std::unique_ptr<Protocol> completion_protocol(const Workspace& workspace,
                                              const EvaluationOptions& options) {
  return std::make_unique<Completion>(workspace, options);
}

}  // namespace facespan
