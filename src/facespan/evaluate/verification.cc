// Three ways to ask whether two faces are one person's, which differ only in how they make pairs.

#include <algorithm>
#include <numeric>
#include <set>

#include "facespan/core/text.h"
#include "facespan/evaluate/protocol.h"
#include "facespan/learn/knn.h"

namespace facespan {
namespace {

// Past this many pairs of one kind in a split, a random share of them stands for all.
constexpr double kMaxPairsOfAKind = 250'000;

// The vectors that a model gives some rows, for matching any two of them.
class PairScorer {
 public:
  // With `knn`, its own distance between the vectors that reach it. With another estimator, the
  // cosine distance between the scores for the classes that it learnt.
  PairScorer(const Model& model, const TestRows& rows, Index data_size) : position_(data_size, -1) {
    for (Index i = 0; i < std::ssize(rows.usable); ++i) position_[rows.usable[i]] = i;
    vectors_ = model.vectors(rows.inputs);
    if (const auto* knn = model.estimator_as<Knn>()) {
      metric_ = knn->metric();
    } else {
      vectors_ = model.estimator->apply(vectors_);
      vectors_.colwise() -= vectors_.rowwise().mean().eval();
    }
  }

  float score(std::optional<Index> first, std::optional<Index> second, bool genuine) const {
    if (!first || !second || position_[*first] < 0 || position_[*second] < 0)
      return failing_score(genuine);
    return -distances(vectors_.row(position_[*first]), vectors_.row(position_[*second]),
                      metric_)(0);
  }

 private:
  std::vector<Index> position_;
  Matrix vectors_;
  DistanceMetric metric_ = DistanceMetric::kCosine;
};

// Counts of genuine and impostor pairs.
Decisions count_kinds(const std::vector<ScoredPair>& pairs) {
  Decisions counts;
  for (const ScoredPair& pair : pairs) counts.judge(pair, 0);
  return counts;
}

class Verification : public Protocol {
 public:
  Verification(const Workspace& space, const EvaluationOptions& chosen)
      : workspace(space), data(space.data()), options(chosen) {}

  std::string headline() const override { return "eer"; }
  std::string baseline_name() const override { return "always giving the same answer"; }

  Findings test_baseline(const Pipeline& /*pipeline*/, const Split& /*split*/,
                         Index /*index*/) const override {
    return {.measures = {{"balanced_accuracy", 0.5}, {"auc", 0.5}, {"eer", 0.5}}};
  }

  Round measure(const Findings& findings) const override {
    Round round;
    const Decisions kinds = count_kinds(findings.pairs);
    const std::optional<Roc> roc = round.add_roc(
        findings.pairs, std::min(kinds.genuine, kinds.impostors), options.false_accept_rate);
    if (!roc) return round;
    judge_at_thresholds(findings, round);
    if (!findings.predictions.empty()) {
      round.measures.push_back({"identification_accuracy", accuracy(findings.predictions),
                                static_cast<double>(findings.predictions.size())});
    }
    const std::optional<double> chosen = threshold_from_other_folds(findings.threshold_pairs, -1);
    const double threshold = chosen.value_or(roc->equal_error_threshold());
    Decisions decisions;
    for (const ScoredPair& pair : findings.pairs) {
      const double peers = pair.genuine ? kinds.genuine : kinds.impostors;
      round.credits[pair.item] += decisions.judge(pair, threshold) ? 1 / peers : 0;
    }
    return round;
  }

 protected:
  const Workspace& workspace;
  const Dataset& data;
  const EvaluationOptions& options;

 private:
  static void judge_at_thresholds(const Findings& findings, Round& round) {
    const std::vector<ScoredPair>& judges =
        findings.threshold_pairs.empty() ? findings.pairs : findings.threshold_pairs;
    std::set<int> folds;
    for (const ScoredPair& pair : findings.pairs) folds.insert(pair.fold);
    folds.erase(-1);
    Decisions made;
    std::vector<double> thresholds;
    for (const int fold : folds) {
      const std::optional<double> threshold = threshold_from_other_folds(judges, fold);
      if (!threshold || !std::isfinite(*threshold)) continue;
      thresholds.push_back(findings.scores_are_distances ? -*threshold : *threshold);
      for (const ScoredPair& pair : findings.pairs) {
        if (pair.fold == fold) made.judge(pair, *threshold);
      }
    }
    if (made.genuine == 0 || made.impostors == 0) return;
    const double all = made.genuine + made.impostors;
    const double accepts = made.false_accepts / made.impostors;
    const double rejects = made.false_rejects / made.genuine;
    const double trials = 2 * std::min(made.genuine, made.impostors);
    round.measures.insert(
        round.measures.end(),
        {{"accuracy", 1 - (made.false_accepts + made.false_rejects) / all, trials},
         {"balanced_accuracy", 1 - (accepts + rejects) / 2, trials},
         {"false_accept_rate", accepts, made.impostors},
         {"false_reject_rate", rejects, made.genuine},
         {"threshold", std::reduce(thresholds.begin(), thresholds.end()) /
                           static_cast<double>(thresholds.size())}});
  }
};

// Keeps all pairs of a kind, or a random share if there would be too many.
class Thinner {
 public:
  Thinner(double genuine, double impostors, Random random)
      : genuine_(std::min(1.0, kMaxPairsOfAKind / genuine)),
        impostor_(std::min(1.0, kMaxPairsOfAKind / impostors)),
        random_(random) {}

  bool keeps(bool genuine) { return (genuine ? genuine_ : impostor_)(random_); }

 private:
  std::bernoulli_distribution genuine_;
  std::bernoulli_distribution impostor_;
  Random random_;
};

double pairs_among(Index count) {
  return static_cast<double>(count) * static_cast<double>(count - 1) / 2;
}

double genuine_pairs_among(const Dataset& data, const Rows& rows) {
  double pairs = 0;
  for (const Index count : data.class_counts(rows)) pairs += pairs_among(count);
  return pairs;
}

class TestPairs : public Verification {
 public:
  using Verification::Verification;

  std::string description() const override {
    return "telling whether two test samples are of one person";
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    const Rows& test = split.test;
    const TestRows rows = TestRows::of(workspace, model.pipeline, test);
    const PairScorer scorer(model, rows, data.size());
    const double genuine_pairs = genuine_pairs_among(data, test);
    Thinner thinner(genuine_pairs, pairs_among(std::ssize(test)) - genuine_pairs,
                    random_stream(options.seed, index));
    // Each half chooses the threshold for the other. They share no person if there are enough.
    const bool by_person = classes_in(data, test).size() >= 4;
    const auto half_of = [&](Index i) {
      return static_cast<int>((by_person ? data.samples[test[i]].label : i) % 2);
    };

    Findings findings{.rejections = rows.rejections, .scores_are_distances = true};
    for (Index i = 0; i < std::ssize(test); ++i) {
      for (Index j = 0; j < i; ++j) {
        const Sample& first = data.samples[test[i]];
        const Sample& second = data.samples[test[j]];
        const bool genuine = first.label == second.label;
        if (first.fingerprint == second.fingerprint || !thinner.keeps(genuine)) continue;
        findings.pairs.push_back({scorer.score(test[i], test[j], genuine), genuine,
                                  half_of(i) == half_of(j) ? half_of(i) : -1,
                                  (i + j) % 2 == 0 ? first.label : second.label});
      }
    }
    return findings;
  }
};

class Claims : public Verification {
 public:
  using Verification::Verification;

  std::string description() const override {
    return fmt::format("checking each test sample against its own person's training samples and {}",
                       options.claims == "next" ? "the next person's" : "everyone else's");
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    constexpr int kFolds = 10;
    const TestRows rows = TestRows::of(workspace, model.pipeline, split.test);
    const Matrix scores = model.scores(rows.inputs);
    Findings findings{.rejections = rows.rejections,
                      .predictions = predictions_from(data, rows, scores),
                      .scores_are_distances = model.score_kind().negated};
    const std::vector<int>& learnt = model.learnt_classes;
    const auto probes = static_cast<double>(split.test.size());
    const bool only_next = options.claims == "next";
    Thinner thinner(probes, only_next ? probes : probes * static_cast<double>(learnt.size()),
                    random_stream(options.seed, index));
    for (Index i = 0; i < std::ssize(findings.predictions); ++i) {
      const int truth = findings.predictions[i].truth;
      const int next =
          learnt[(std::ranges::upper_bound(learnt, truth) - learnt.begin()) % std::ssize(learnt)];
      for (const int claimed : learnt) {
        const bool genuine = claimed == truth;
        if ((only_next && !genuine && claimed != next) || !thinner.keeps(genuine)) continue;
        findings.pairs.push_back({i < scores.rows() ? scores(i, claimed) : failing_score(genuine),
                                  genuine, truth % kFolds, truth});
      }
    }
    return findings;
  }
};

class ListedPairs : public Verification {
 public:
  ListedPairs(const Workspace& space, const EvaluationOptions& chosen,
              std::span<const PhotoPair> pairs)
      : Verification(space, chosen), pairs_(pairs) {}

  std::string description() const override {
    return fmt::format("telling whether two photos show one person, for {}",
                       counted(std::ssize(pairs_), "listed pair"));
  }
  std::string headline() const override { return "accuracy"; }

  Findings test_baseline(const Pipeline& pipeline, const Split& split, Index index) const override {
    Findings findings = Verification::test_baseline(pipeline, split, index);
    findings.measures.push_back({"accuracy", 0.5});  // Half of the pairs match.
    return findings;
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    const PairScorer scorer(model, TestRows::of(workspace, model.pipeline, data.all_rows()),
                            data.size());
    Findings findings{.rejections = workspace.rejections(model.pipeline, split.test),
                      .scores_are_distances = true};
    int item = 0;
    for (const auto& [first, second, same, fold] : pairs_) {
      (fold == index ? findings.pairs : findings.threshold_pairs)
          .push_back({scorer.score(first, second, same), same, fold, item++});
    }
    return findings;
  }

 private:
  std::span<const PhotoPair> pairs_;
};

}  // namespace

std::unique_ptr<Protocol> verification_protocol(const Workspace& workspace,
                                                const EvaluationOptions& options,
                                                const Split& split) {
  if (options.claims.empty() && classes_in(workspace.data(), split.test).size() > 1 &&
      genuine_pairs_among(workspace.data(), split.test) > 0) {
    return std::make_unique<TestPairs>(workspace, options);
  }
  return std::make_unique<Claims>(workspace, options);
}

std::unique_ptr<Protocol> listed_pairs_protocol(const Workspace& workspace,
                                                const EvaluationOptions& options,
                                                std::span<const PhotoPair> pairs) {
  return std::make_unique<ListedPairs>(workspace, options, pairs);
}

}  // namespace facespan
