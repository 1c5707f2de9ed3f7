#include "facespan/evaluate/listed_scores.h"

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/evaluate/caveats.h"
#include "facespan/evaluate/matching.h"
#include "facespan/evaluate/results.h"

namespace facespan {
namespace {

// A score that ranks the pairs so far the wrong way round is a distance, and no bad similarity.
constexpr double kMostAreaOfADistance = 0.3;

std::vector<ScoredPair> pairs_in(const ScoreFile& file, const ScoreKind& kind) {
  std::vector<ScoredPair> pairs;
  pairs.reserve(file.scores.size());
  for (const auto& [score, genuine, people, categories, quality] : file.scores) {
    pairs.push_back({.score = in_users_terms(score, kind),
                     .genuine = genuine,
                     .first = {-1, people[0], categories[0]},
                     .second = {-1, people[1], categories[1]},
                     .quality = quality});
  }
  return pairs;
}

// The area under the ROC curve, if the scores are of that kind. Empty if there is no true pair.
std::optional<double> area_as(const ScoreFile& file, const ScoreKind& kind) {
  const std::optional<Roc> roc = Roc::of(pairs_in(file, kind));
  return roc ? std::optional(roc->area()) : std::nullopt;
}

// Empty if neither the header nor the pairs tell.
std::optional<ScoreKind> kind_of_scores(const ScoreFile& file, std::vector<std::string>& notes) {
  ScoreKind named{file.kind, file.kind == "distance"};
  const std::optional<double> area = area_as(file, named);
  const bool is_reversed = area && *area <= kMostAreaOfADistance;
  if (file.kind == "score" && !area) return std::nullopt;
  if (!is_reversed) return named;
  if (file.kind != "score") {
    notes.push_back(
        fmt::format("By its column '{}', the true pairs of {} are the less alike. Check that name "
                    "and the labels.",
                    file.kind, file.path));
    return named;
  }
  notes.push_back(
      fmt::format("The true pairs of {} have the lower scores, so those are read as distances. If "
                  "they are not, name their column 'similarity'.",
                  file.path));
  return ScoreKind{"distance", true};
}

// A threshold from one file means nothing in the other unless their scores go the same way.
ScoreKind kind_of_both(const ScoreFile& development, const ScoreFile& test,
                       std::vector<std::string>& notes) {
  const std::optional<ScoreKind> first = kind_of_scores(development, notes);
  const std::optional<ScoreKind> second =
      &development == &test ? first : kind_of_scores(test, notes);
  if (!first || !second) return first.value_or(second.value_or(ScoreKind{"score"}));
  if (first->negated == second->negated) return first->name == "score" ? *second : *first;
  // A plain score that is wrong more often than not may yet be a poor distance.
  const ScoreKind& distance = first->negated ? *first : *second;
  const ScoreFile& other = first->negated ? test : development;
  if (other.kind == "score" && area_as(other, distance) > 0.5) return distance;
  throw InputError(
      "a lower score is more alike in {}, but a higher one in {}, so a threshold from one does not "
      "suit the other; give two files of one system, both of distances or both of similarities",
      (first->negated ? development : test).path, other.path);
}

class ListedScoring : public Scoring {
 public:
  explicit ListedScoring(double rate) : rate_(rate) {}

  Round measure(const Findings& findings) const override {
    return measure_matches(findings, rate_, true);
  }

 private:
  double rate_;
};

void note_on_files(const ScoreFile& development, const ScoreFile& test, Evaluation& evaluation) {
  std::vector<std::string>& notes = evaluation.notes;
  if (&development == &test && evaluation.results[0].find("threshold") &&
      !evaluation.options.threshold) {
    notes.push_back(
        fmt::format("The thresholds were chosen on these same scores, which flatters the accuracy "
                    "and the false accepts and rejects. To choose them on a development file, give "
                    "that first and this one as {}.",
                    option_text("test")));
  }
  if (test.failures > 0) {
    notes.push_back(fmt::format("Left out {} with no score, {:.2g} % of all.",
                                counted(test.failures, "comparison"),
                                100.0 * test.failures / (test.failures + std::ssize(test.scores))));
  }
  if (test.has_disjoint_sides) {
    notes.push_back(
        fmt::format("No name in {} is on both sides, so it has no true pair. If it should have, "
                    "write each person alike in both columns, or add a column 'label'.",
                    test.path));
  }
  if (test.people == 0) {
    notes.emplace_back(
        "The file does not say who is compared, so the intervals take every comparison to be of "
        "other people. If people recur, they are too narrow.");
  }
  check_rare_matches(evaluation, notes);
}

}  // namespace

Evaluation evaluate_scores(const ScoreFile& development, const ScoreFile& test,
                           const EvaluationOptions& options) {
  options.validate();
  require_few_categories(test.categories);
  for (const ScoreFile* file : {&development, &test}) {
    if (std::ranges::all_of(file->scores, &ListedScore::genuine))
      throw InputError("every score in {} is of one person; add comparisons of two people",
                       file->path);
  }
  Evaluation evaluation{
      .options = options,
      .description = fmt::format("telling whether two faces are one person's, in {}",
                                 counted(std::ssize(test.scores), "comparison")),
      .headline =
          std::ranges::any_of(test.scores, &ListedScore::genuine) ? "eer" : "false_match_rate",
      .split = "scores"};
  Findings findings{.score = kind_of_both(development, test, evaluation.notes)};
  findings.pairs = pairs_in(development, findings.score);
  const std::optional<Roc> roc = Roc::of(findings.pairs);
  std::optional<double> decision = roc ? std::optional(roc->best_threshold()) : std::nullopt;
  std::optional<double> match = threshold_at_rate(findings.pairs, options.pair_rate());
  if (options.threshold) decision = match = in_users_terms(*options.threshold, findings.score);

  findings.pairs = pairs_in(test, findings.score);
  for (const ScoredPair& pair : findings.pairs) {
    if (!std::isnan(pair.quality)) findings.qualities.push_back(pair.quality);
  }
  judge_at(findings, decision, match);
  // Here an infinite score is the system's own answer, and no pair that could not be compared.
  for (ScoredPair& pair : findings.pairs) {
    if (match && std::isinf(pair.score)) pair.match = pair.score > 0;
  }

  const ListedScoring scoring(options.pair_rate());
  const auto result_of = [&](std::string name, Findings own, Design design) {
    Result result{.pipeline = std::move(name)};
    ResultBuilder builder(scoring, std::move(design));
    builder.add(std::move(own));
    builder.finish(result);
    return result;
  };
  evaluation.results.push_back(
      result_of(test.path.filename(), std::move(findings), {.roster = {test.categories}}));
  evaluation.baseline =
      result_of("always giving the same answer",
                {.measures = chance_at_matching(options.pair_rate(), evaluation.headline)}, {});
  note_on_files(development, test, evaluation);
  return evaluation;
}

}  // namespace facespan
