// The ways to ask whether two faces are one person's, which differ only in how they make pairs.

#include <algorithm>

#include "facespan/core/text.h"
#include "facespan/evaluate/matching.h"
#include "facespan/evaluate/protocol.h"
#include "facespan/evaluate/stated_rates.h"
#include "facespan/learn/knn.h"

namespace facespan {
namespace {

// Past this many pairs of one kind in a split, a random share of them stands for all. A test of
// all the samples is the only one, and is for rare errors.
constexpr double kMaxPairsOfAKind = 250'000;
constexpr double kMaxPairsOfAKindAmongAll = 2'000'000;

// The vectors that a model gives some rows, for matching any two of them.
class PairScorer {
 public:
  // With `knn`, its own distance between the vectors that reach it. With another estimator, the
  // cosine distance between the scores for the classes that it learnt.
  PairScorer(const Model& model, const TestRows& rows, const Roster& roster)
      : rows_(rows), roster_(roster), position_(roster.sides.size(), -1) {
    for (Index i = 0; i < std::ssize(rows.usable); ++i) position_[rows.usable[i]] = i;
    vectors_ = model.vectors(rows.inputs);
    if (const auto* knn = model.estimator_as<Knn>()) {
      metric_ = knn->metric();
    } else if (model.estimator) {
      vectors_ = model.estimator->apply(vectors_);
      vectors_.colwise() -= vectors_.rowwise().mean().eval();
    }
  }

  ScoreKind kind() const {
    return {metric_ == DistanceMetric::kCosine ? "cosine distance" : "distance", true};
  }

  // A photo that could not be read has no row.
  ScoredPair pair(std::optional<Index> first, std::optional<Index> second, bool genuine) const {
    ScoredPair result{failing_score(genuine), genuine};
    if (!first || !second) return result;
    result.first = roster_.sides[*first];
    result.second = roster_.sides[*second];
    const Index one = position_[*first];
    const Index other = position_[*second];
    if (one < 0 || other < 0) return result;
    result.score = -distances(vectors_.row(one), vectors_.row(other), metric_)(0);
    result.quality = std::min(rows_.quality(one), rows_.quality(other));
    return result;
  }

 private:
  const TestRows& rows_;
  const Roster& roster_;
  std::vector<Index> position_;
  Matrix vectors_;
  DistanceMetric metric_ = DistanceMetric::kCosine;
};

class Verification : public Protocol {
 public:
  Verification(const Workspace& space, const EvaluationOptions& chosen)
      : workspace(space), data(space.data()), options(chosen), roster(Roster::of(data)) {}

  std::string headline() const override { return "eer"; }
  std::string baseline_name() const override { return "always giving the same answer"; }

  Findings test_baseline(const Pipeline& /*pipeline*/, const Split& /*split*/,
                         Index /*index*/) const override {
    return {.measures = chance_at_matching(options.pair_rate(), headline())};
  }

  void judge(Findings& findings) const override { judge_by_folds(findings, options); }

  Round measure(const Findings& findings) const override {
    return measure_matches(findings, options.pair_rate(), options.tests_all());
  }

 protected:
  const Workspace& workspace;
  const Dataset& data;
  const EvaluationOptions& options;
  const Roster roster;
};

// How many pairs there are of each kind.
struct PairCounts {
  double genuine = 0;
  double impostors = 0;

  static PairCounts among(const Roster& roster, const Rows& rows) {
    std::map<int, double> seen;
    PairCounts counts;
    for (const Index row : rows) counts.genuine += seen[roster.sides[row].person]++;
    counts.impostors =
        static_cast<double>(rows.size()) * static_cast<double>(std::ssize(rows) - 1) / 2 -
        counts.genuine;
    return counts;
  }
};

// Keeps all pairs of a kind, or a random share if there would be too many.
class Thinner {
 public:
  explicit Thinner(PairCounts counts, double most = kMaxPairsOfAKind)
      : genuine_(most / std::max(most, counts.genuine)),
        impostor_(most / std::max(most, counts.impostors)) {}

  bool keeps(bool genuine, Random& random) { return (genuine ? genuine_ : impostor_)(random); }

 private:
  std::bernoulli_distribution genuine_;
  std::bernoulli_distribution impostor_;
};

class TestPairs : public Verification {
 public:
  using Verification::Verification;

  std::string description() const override {
    return "telling whether two test samples are of one class";
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    return compare(model, split.test, TestRows::of(workspace, model.pipeline, split.test), index);
  }

 protected:
  Findings compare(const Model& model, const Rows& test, const TestRows& rows, Index index) const {
    const PairScorer scorer(model, rows, roster);
    Thinner thinner(PairCounts::among(roster, test),
                    options.tests_all() ? kMaxPairsOfAKindAmongAll : kMaxPairsOfAKind);
    std::vector<Thinner> within_category = category_thinners(test);
    Random random = random_stream(options.seed, index);
    Random category_random =
        random_stream(options.seed + 1, index);  // So as to change nothing else.
    // Each half chooses the threshold for the other. They share no person if there are enough.
    const bool by_person = classes_in(data, test).size() >= 4;
    const auto half_of = [&](Index i) {
      return static_cast<int>((by_person ? roster.sides[test[i]].person : i) % 2);
    };

    Findings findings{
        .rejections = rows.rejections, .score = scorer.kind(), .qualities = rows.qualities()};
    for (Index i = 0; i < std::ssize(test); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (data.samples[test[i]].fingerprint == data.samples[test[j]].fingerprint) continue;
        const PairSide first = roster.sides[test[i]];
        const PairSide second = roster.sides[test[j]];
        const bool genuine = first.person == second.person;
        const bool is_kept = thinner.keeps(genuine, random);
        if (!is_kept && (first.category < 0 || first.category != second.category ||
                         !within_category[first.category].keeps(genuine, category_random)))
          continue;
        ScoredPair& pair = (is_kept ? findings.pairs : findings.category_pairs)
                               .emplace_back(scorer.pair(test[i], test[j], genuine));
        pair.fold = half_of(i) == half_of(j) ? half_of(i) : -1;
      }
    }
    return findings;
  }

 private:
  std::vector<Thinner> category_thinners(const Rows& test) const {
    if (roster.categories.empty()) return {};
    std::vector<Rows> members(roster.categories.size());
    for (const Index row : test) members[roster.sides[row].category].push_back(row);
    std::vector<Thinner> thinners;
    thinners.reserve(members.size());
    for (const Rows& own : members) thinners.emplace_back(PairCounts::among(roster, own));
    return thinners;
  }
};

class AllPairs : public TestPairs {
 public:
  using TestPairs::TestPairs;

  std::string description() const override {
    return "telling whether two samples are of one class";
  }
  std::string headline() const override {
    return PairCounts::among(roster, data.all_rows()).genuine > 0 ? "eer" : "false_match_rate";
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    const TestRows rows = TestRows::of(workspace, model.pipeline, split.test);
    Findings findings = compare(model, split.test, rows, index);
    if (const std::optional<FaceAnalyser> analyser = model.describer->analyser())
      check_stated_rates(data, roster, rows, *analyser, options, findings);
    return findings;
  }
};

class Claims : public Verification {
 public:
  Claims(const Workspace& space, const EvaluationOptions& chosen)
      : Verification(space, chosen), category_of_(data.classes.size(), -1) {
    for (const PairSide side : roster.sides) category_of_[side.person] = side.category;
    const auto is_the_persons = [&](PairSide side) {
      return category_of_[side.person] == side.category;
    };
    if (!std::ranges::all_of(roster.sides, is_the_persons)) category_of_.clear();
  }

  std::string description() const override {
    return fmt::format(
        "checking each test sample against the training samples of its own class and of {}",
        options.claims == "next" ? "the next" : "every other");
  }

  Findings test(const Model& model, const Split& split, Index index) const override {
    constexpr int kFolds = 10;
    const TestRows rows = TestRows::of(workspace, model.pipeline, split.test);
    const Matrix scores = model.scores(rows.inputs);
    Findings findings{.rejections = rows.rejections,
                      .predictions = predictions_from(data, rows, scores),
                      .score = model.score_kind(),
                      .qualities = rows.qualities()};
    const std::vector<int>& learnt = model.learnt_classes;
    const auto probes = static_cast<double>(split.test.size());
    const bool only_next = options.claims == "next";
    Thinner thinner({probes, only_next ? probes : probes * static_cast<double>(learnt.size())});
    Random random = random_stream(options.seed, index);
    for (Index i = 0; i < std::ssize(findings.predictions); ++i) {
      const PairSide probe = roster.sides[findings.predictions[i].row];
      const int truth = probe.person;
      const int next =
          learnt[(std::ranges::upper_bound(learnt, truth) - learnt.begin()) % std::ssize(learnt)];
      for (const int claimed : learnt) {
        const bool genuine = claimed == truth;
        if ((only_next && !genuine && claimed != next) || !thinner.keeps(genuine, random)) continue;
        findings.pairs.push_back(
            {i < scores.rows() ? scores(i, claimed) : failing_score(genuine),
             genuine,
             truth % kFolds,
             probe,
             {-1, claimed, category_of_.empty() ? probe.category : category_of_[claimed]},
             rows.quality(i)});
      }
    }
    return findings;
  }

 private:
  // Of each person. It is empty if categories are of photos, such as their lighting; a claim then
  // lies in that of its test sample.
  std::vector<int> category_of_;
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

  Findings test(const Model& model, const Split& split, Index index) const override {
    const TestRows all = TestRows::of(workspace, model.pipeline, data.all_rows());
    const TestRows tested = TestRows::of(workspace, model.pipeline, split.test);
    const PairScorer scorer(model, all, roster);
    Findings findings{
        .rejections = tested.rejections, .score = scorer.kind(), .qualities = tested.qualities()};
    for (const auto& [first, second, same, fold] : pairs_) {
      ScoredPair& pair = (fold == index ? findings.pairs : findings.threshold_pairs)
                             .emplace_back(scorer.pair(first, second, same));
      pair.fold = fold;
    }
    return findings;
  }

 private:
  std::span<const PhotoPair> pairs_;
};

}  // namespace

bool tests_by_claims(const Dataset& data, const EvaluationOptions& options, const Split& split) {
  const PairCounts counts = PairCounts::among(Roster::of(data), split.test);
  return !options.claims.empty() || counts.genuine == 0 || counts.impostors == 0;
}

std::unique_ptr<Protocol> verification_protocol(const Workspace& workspace,
                                                const EvaluationOptions& options,
                                                const Split& split) {
  if (tests_by_claims(workspace.data(), options, split))
    return std::make_unique<Claims>(workspace, options);
  return std::make_unique<TestPairs>(workspace, options);
}

std::unique_ptr<Protocol> all_pairs_protocol(const Workspace& workspace,
                                             const EvaluationOptions& options) {
  return std::make_unique<AllPairs>(workspace, options);
}

std::unique_ptr<Protocol> listed_pairs_protocol(const Workspace& workspace,
                                                const EvaluationOptions& options,
                                                std::span<const PhotoPair> pairs) {
  return std::make_unique<ListedPairs>(workspace, options, pairs);
}

}  // namespace facespan
