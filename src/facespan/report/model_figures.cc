#include "facespan/report/model_figures.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "facespan/evaluate/protocol.h"
#include "facespan/evaluate/results.h"
#include "facespan/learn/lda.h"
#include "facespan/learn/neural_net.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/standardizer.h"
#include "facespan/report/pictures.h"

namespace facespan {
namespace {

constexpr Index kAxesPictured = 20;
constexpr Index kUnitsPictured = 36;
constexpr Index kFacesReconstructed = 4;
constexpr Index kFacesCompleted = 12;
constexpr Index kMaxPoints = 600;  // Of each side, in a scatter.
constexpr int kMaxClassesScattered = 10;

// A fitted model, and the rows that it is shown on. Each figure is null if it does not apply.
struct Subject {
  const Workspace& workspace;
  const Model& model;
  const Split& split;

  TestRows rows(const Rows& among, Index count) const {
    return TestRows::of(workspace, model.pipeline, evenly_chosen(among, count));
  }
  Index transforms() const { return std::ssize(model.transforms); }
  bool sees_whole_images() const { return model.takes_pixels() && !model.hidden; }

  template <class Method>
  std::optional<Index> position_of() const {
    for (Index i = 0; i < transforms(); ++i) {
      if (model.transform_as<Method>(i)) return i;
    }
    return std::nullopt;
  }
};

std::vector<float> as_list(VectorView values) { return {values.begin(), values.end()}; }

// Pictures of `weights`, which apply to the output of the first `count` transforms, traced back to
// the pixels. Null if a transform on the way is not linear.
Json weight_pictures(const Subject& subject, Matrix weights, Index count) {
  if (!subject.sees_whole_images()) return nullptr;
  for (Index i = count - 1; i >= 0; --i) {
    if (const auto* pca = subject.model.transform_as<Pca>(i)) {
      // A step along each axis shows how far whitening stretches it.
      weights = weights * pca->transform(pca->axes().rowwise() + pca->mean()) * pca->axes();
    } else if (const auto* lda = subject.model.transform_as<Lda>(i)) {
      weights = weights * lda->axes();
    } else if (!subject.model.transform_as<Standardizer>(i)) {
      return nullptr;
    }
  }
  Json pictures = Json::array();
  for (const auto& row : weights.rowwise())
    pictures.push_back(picture_of_weights(row, subject.model.form.shape));
  return {{"pictures", pictures}};
}

template <class Method>
Json axis_pictures(const Subject& subject) {
  const std::optional<Index> position = subject.position_of<Method>();
  if (!position) return nullptr;
  const Matrix& axes = subject.model.transform_as<Method>(*position)->axes();
  Json figure =
      weight_pictures(subject, axes.topRows(std::min(axes.rows(), kAxesPictured)), *position);
  if (figure.is_null()) return figure;
  figure["mean"] = picture_of(
      subject.rows(subject.split.training, kMaxTrainingRowsScored).inputs.colwise().mean(),
      subject.model.form.shape);
  return figure;
}

// Of a net's first layer, if that is hidden or else if it is the output, as asked.
template <bool kHidden>
Json unit_pictures(const Subject& subject) {
  const auto* net = subject.model.estimator_as<NeuralNet>();
  if (!net || (net->layers() > 1) != kHidden) return nullptr;
  const Matrix weights = net->weights(0);
  Json figure = weight_pictures(subject, weights.topRows(std::min(weights.rows(), kUnitsPictured)),
                                subject.transforms());
  if (figure.is_null() || kHidden) return figure;
  // With two classes there may be one output, which is the second's.
  for (const int label :
       subject.model.learnt_classes | std::views::drop(weights.rows() == 1 ? 1 : 0)) {
    figure["names"].push_back(subject.model.classes[label]);
  }
  return figure;
}

// 1, 2, 5, 10, 20, 50, ... and last `most` itself.
std::vector<Index> round_counts(Index most) {
  std::vector<Index> counts;
  for (Index scale = 1; scale < most; scale *= 10) {
    for (const Index count : {scale, 2 * scale, 5 * scale}) {
      if (count < most) counts.push_back(count);
    }
  }
  counts.push_back(most);
  return counts;
}

Json reconstructions(const Subject& subject, const Pca& pca, const Matrix& training) {
  const ImageShape shape = subject.model.form.shape;
  const Matrix test = subject.rows(subject.split.test, kMaxPoints).inputs;
  const Matrix training_codes = pca.transform(training);
  const Matrix test_codes = pca.transform(test);
  const auto error = [&](const Matrix& images, const Matrix& codes, Index count) {
    return std::sqrt((pca.reconstruct(codes.leftCols(count)) - images).array().square().mean());
  };
  if (test.rows() == 0) return nullptr;
  const std::vector<Index> counts = round_counts(pca.axes().rows());
  Json figure{{"counts", counts}, {"values", shape.values()}};
  for (const Index count : counts) {
    figure["training"].push_back(error(training, training_codes, count));
    figure["test"].push_back(error(test, test_codes, count));
  }
  const Index faces = std::min(test.rows(), kFacesReconstructed);
  for (Index face = 0; face < faces; ++face) {
    const Index i = face * test.rows() / faces;
    Json pictures = Json::array();
    for (const Index count : counts) {
      pictures.push_back(
          picture_of(pca.reconstruct(test_codes.row(i).leftCols(count)).row(0), shape));
    }
    pictures.push_back(picture_of(test.row(i), shape));
    figure["faces"].push_back(pictures);
  }
  return figure;
}

// The model's PCA keeps only some axes, so one with all is fitted to show what the rest hold.
Json spectrum(const Subject& subject) {
  const std::optional<Index> position = subject.position_of<Pca>();
  if (!position) return nullptr;
  const Matrix training = subject.model.vectors(
      subject.rows(subject.split.training, kMaxTrainingRowsScored).inputs, *position);
  const Pca pca = Pca::fit(training);
  return {{"shares", as_list(pca.variances() / pca.total_variance())},
          {"kept", subject.model.transform_as<Pca>(*position)->axes().rows()},
          {"samples", training.rows()},
          {"reconstruction",
           subject.model.reconstructs() ? reconstructions(subject, pca, training) : Json()}};
}

Json points_json(const Subject& subject, const TestRows& rows, const Matrix& places) {
  return {{"labels", subject.workspace.data().labels(rows.usable)},
          {"x", as_list(places.col(0).transpose())},
          {"y", as_list(places.rightCols(1).transpose())}};
}

Json scatter(const Subject& subject) {
  if (subject.model.hidden) return nullptr;
  const std::vector<int>& learnt = subject.model.learnt_classes;
  const int last_label = learnt[std::min<Index>(std::ssize(learnt), kMaxClassesScattered) - 1];
  const auto of_first_classes = [&](Rows rows) {
    std::erase_if(
        rows, [&](Index row) { return subject.workspace.data().samples[row].label > last_label; });
    return subject.rows(rows, kMaxPoints);
  };
  const TestRows training = of_first_classes(subject.split.training);
  const TestRows test = of_first_classes(subject.split.test);
  const Matrix vectors = subject.model.vectors(training.inputs);
  if (test.usable.empty() || vectors.cols() < 2 || (vectors.rowwise() - vectors.row(0)).isZero())
    return nullptr;
  const Pca plane = Pca::fit(vectors);
  if (plane.axes().rows() < 2) return nullptr;
  return {{"training", points_json(subject, training, plane.transform(vectors).leftCols(2))},
          {"test", points_json(subject, test,
                               plane.transform(subject.model.vectors(test.inputs)).leftCols(2))}};
}

// For two classes that the pipeline lays on one axis, as LDA does.
Json one_axis(const Subject& subject) {
  const Model& model = subject.model;
  if (!model.classifies() || model.classes.size() != 2) return nullptr;
  const TestRows training = subject.rows(subject.split.training, kMaxPoints);
  const TestRows test = subject.rows(subject.split.test, kMaxPoints);
  const Matrix places = model.vectors(training.inputs);
  if (places.cols() != 1 || test.usable.empty()) return nullptr;
  const Matrix steps = Eigen::VectorXf::LinSpaced(400, places.minCoeff(), places.maxCoeff());
  const Matrix scores = model.estimator->apply(steps);
  const std::vector<int> answers = best_classes(scores);
  const auto turn = std::ranges::find(answers, 1 - answers[0]);
  return {{"training", points_json(subject, training, places)},
          {"test", points_json(subject, test, model.vectors(test.inputs))},
          {"boundary", turn == answers.end() ? Json() : Json(steps(turn - answers.begin(), 0))},
          {"steps", as_list(steps.transpose())},
          {"probabilities",
           model.estimator_as<NeuralNet>() ? Json(as_list(scores.col(1).transpose())) : Json()}};
}

Json completions(const Subject& subject) {
  const Model& model = subject.model;
  if (!model.hidden) return nullptr;
  const Matrix truth = subject.rows(subject.split.test, kFacesCompleted).inputs;
  const Matrix completed = model.completed(truth);
  Matrix given = truth;
  given(Eigen::placeholders::all, halves_of(model.form.shape, *model.hidden).hidden).setOnes();
  Json figure;
  for (Index i = 0; i < truth.rows(); ++i) {
    figure["given"].push_back(picture_of(given.row(i), model.form.shape));
    figure["completed"].push_back(picture_of(completed.row(i), model.form.shape));
    figure["true"].push_back(picture_of(truth.row(i), model.form.shape));
  }
  return figure;
}

// A sweep has no best, and its last settings tend to have the most to show.
std::vector<Index> best_first(const Evaluation& evaluation) {
  std::vector<Index> order(evaluation.results.size());
  std::iota(order.begin(), order.end(), 0);
  if (!evaluation.best) return {order.rbegin(), order.rend()};
  std::ranges::stable_sort(
      order, {}, [&](Index i) { return -merit_of(evaluation.results[i], evaluation.headline); });
  return order;
}

}  // namespace

Json model_figures(const Workspace& workspace, const Evaluation& evaluation) {
  const std::vector<std::pair<std::string, Json (*)(const Subject&)>> kinds{
      {"eigenfaces", axis_pictures<Pca>},
      {"fisherfaces", axis_pictures<Lda>},
      {"hidden_units", unit_pictures<true>},
      {"class_weights", unit_pictures<false>},
      {"spectrum", spectrum},
      {"scatter", scatter},
      {"axis", one_axis},
      {"completions", completions}};
  Json figures = Json::object();
  for (const Index position : best_first(evaluation)) {
    const Subject subject{workspace, evaluation.results[position].first_model.value(),
                          evaluation.splits[0]};
    for (const auto& [kind, draw] : kinds) {
      Json figure = figures.contains(kind) ? Json() : draw(subject);
      if (figure.is_null()) continue;
      figure["result"] = position;
      figures[kind] = std::move(figure);
    }
  }
  return figures;
}

}  // namespace facespan
