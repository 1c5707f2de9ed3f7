#include <algorithm>

#include "facespan/core/advice.h"
#include "facespan/data/summary.h"
#include "facespan/evaluate/protocol.h"
#include "facespan/pipeline/strangers.h"

namespace facespan {
namespace {

// Balanced accuracy is as uncertain as a plain share of this many trials.
double balanced_trials(std::span<const ClassTally> tallies) {
  double classes = 0;
  double variance = 0;
  for (const ClassTally& tally : tallies) {
    if (tally.tested == 0) continue;
    ++classes;
    variance += 1 / static_cast<double>(tally.tested);
  }
  return classes * classes / variance;
}

double genuine_count(const std::vector<ScoredPair>& pairs) {
  return static_cast<double>(std::ranges::count(pairs, true, &ScoredPair::genuine));
}

class Classification : public Protocol {
 public:
  Classification(const Workspace& workspace, const EvaluationOptions& options)
      : workspace_(workspace),
        data_(workspace.data()),
        options_(options),
        roster_(Roster::of(data_)),
        clusters_(Clusters::of(data_)) {}

  std::string description() const override { return "naming the class of each test sample"; }
  std::string headline() const override { return options_.metric; }
  std::string baseline_name() const override { return "always giving the commonest class"; }

  Findings test(const Model& model, const Split& split, Index /*index*/) const override {
    const TestRows rows = TestRows::of(workspace_, model.pipeline, split.test);
    const Matrix scores = model.scores(rows.inputs);
    Findings findings{.rejections = rows.rejections,
                      .predictions = predictions_from(data_, rows, scores),
                      .qualities = rows.qualities()};
    if (data_.classes.size() == 2) findings.pairs = margins(findings.predictions, scores);
    if (options_.strangers > 0) tell_strangers(model, split, rows, findings);
    finish(findings, split);

    const TestRows seen = TestRows::of(workspace_, model.pipeline,
                                       evenly_chosen(split.training, kMaxTrainingRowsScored));
    const std::vector<RowPrediction> recalled =
        predictions_from(data_, seen, model.scores(seen.inputs));
    findings.measures.push_back(
        {"training_accuracy", accuracy(recalled), static_cast<double>(recalled.size())});
    return findings;
  }

  Findings test_baseline(const Pipeline& /*pipeline*/, const Split& split,
                         Index /*index*/) const override {
    Vector scores(data_.classes.size());
    std::ranges::copy(data_.class_counts(split.training), scores.begin());
    Findings findings;
    for (const Index row : split.test) {
      findings.predictions.push_back(prediction_from(row, data_.samples[row].label, scores));
    }
    finish(findings, split);
    return findings;
  }

  Round measure(const Findings& findings) const override {
    Round round;
    if (!findings.predictions.empty()) measure_predictions(findings, round);
    const double positives = genuine_count(findings.pairs);
    if (const std::optional<Roc> roc = Roc::of(findings.pairs)) {
      round.add_roc(*roc, findings.pairs,
                    std::min(positives, static_cast<double>(findings.pairs.size()) - positives),
                    options_.pair_rate());
    }
    round.add_naming(findings.open_set);
    if (const std::optional<Roc> roc = Roc::of(findings.open_set)) {
      round.open_set = roc->curve();
      round.measures.push_back({"open_set_rate", roc->true_accepts_at(options_.pair_rate()),
                                genuine_count(findings.open_set),
                                roc->true_accept_terms(findings.open_set, options_.pair_rate())});
    }
    return round;
  }

 private:
  static ScoredPair question_on(PairSide side, double score, bool genuine) {
    return {.score = score, .genuine = genuine, .first = side, .second = side};
  }

  // With two classes, the second is the one that is accepted or not.
  std::vector<ScoredPair> margins(const std::vector<RowPrediction>& predictions,
                                  MatrixView scores) const {
    std::vector<ScoredPair> pairs;
    pairs.reserve(predictions.size());
    for (Index i = 0; i < std::ssize(predictions); ++i) {
      const bool genuine = predictions[i].truth == 1;
      PairSide side = roster_.sides[predictions[i].row];
      side.person = clusters_.of_row[side.row];  // Two classes are no sample of people.
      pairs.push_back(question_on(
          side, i < scores.rows() ? scores(i, 1) - scores(i, 0) : failing_score(genuine), genuine));
    }
    return pairs;
  }

  void tell_strangers(const Model& model, const Split& split, const TestRows& rows,
                      Findings& findings) const {
    const std::optional<StrangerCheck> check =
        StrangerCheck::fit(workspace_, model, split.training, {.seed = options_.seed});
    if (!check)
      throw InputError(
          "there are too few training samples to set a threshold for strangers; train on more, or "
          "drop {}",
          option_text("strangers"));
    const Vector familiarity = check->familiarity(model, rows.inputs);
    const std::vector<Index> counts = data_.class_counts(split.training);
    for (Index i = 0; i < std::ssize(findings.predictions); ++i) {
      const RowPrediction& prediction = findings.predictions[i];
      const bool known = counts[prediction.truth] > 0;
      const bool can_be_named = known ? prediction.right() : prediction.predicted != kNoClass;
      ScoredPair& face = findings.open_set.emplace_back(
          question_on(roster_.sides[prediction.row],
                      can_be_named ? familiarity(i) : failing_score(true), known));
      face.decision = face.score >= check->threshold;
    }
  }

  void finish(Findings& findings, const Split& split) const {
    if (options_.strangers > 0) {  // They have no right answer among the classes.
      const std::vector<Index> counts = data_.class_counts(split.training);
      std::erase_if(findings.predictions,
                    [&](const RowPrediction& prediction) { return counts[prediction.truth] == 0; });
    }
    const Rows copies = copies_among(data_, split.test, split.training);
    for (const RowPrediction& prediction : findings.predictions) {
      if (!std::ranges::binary_search(copies, prediction.row))
        findings.predictions_without_copies.push_back(prediction);
    }
  }

  void measure_predictions(const Findings& findings, Round& round) const {
    const std::vector<RowPrediction>& predictions = findings.predictions;
    const std::vector<ClassTally> tallies = tally_classes(predictions, std::ssize(data_.classes));
    const auto cluster_of = [&](const RowPrediction& prediction) {
      return clusters_.of_row[prediction.row];
    };
    const auto classes = static_cast<double>(
        std::ranges::count_if(tallies, [](const ClassTally& tally) { return tally.tested > 0; }));
    ClusteredMean recalls;
    for (const RowPrediction& prediction : predictions) {
      const double weight = 1 / (classes * tallies[prediction.truth].tested);
      recalls.add(cluster_of(prediction), prediction.right() ? weight : 0, weight);
    }
    const double trials = balanced_trials(tallies);
    round.measures = {
        share_of("accuracy", predictions, cluster_of),
        {"balanced_accuracy", mean_over_classes(tallies, &ClassTally::recall), trials, recalls},
        // F1 is taken to vary as the recalls do.
        {"macro_f1", mean_over_classes(tallies, &ClassTally::f1), trials, recalls}};
    if (!findings.predictions_without_copies.empty()) {
      round.measures.push_back(
          share_of("accuracy_without_copies", findings.predictions_without_copies, cluster_of));
    }
    if (data_.classes.size() <= 5) return;
    round.measures.push_back(
        share_of("rank_5", predictions, cluster_of, [](const RowPrediction& prediction) {
          return prediction.rank >= 1 && prediction.rank <= 5;
        }));
  }

  const Workspace& workspace_;
  const Dataset& data_;
  const EvaluationOptions& options_;
  Roster roster_;
  Clusters clusters_;
};

}  // namespace

std::unique_ptr<Protocol> classification_protocol(const Workspace& workspace,
                                                  const EvaluationOptions& options) {
  return std::make_unique<Classification>(workspace, options);
}

}  // namespace facespan
