#include "facespan/report/result_json.h"

#include "facespan/core/installation.h"
#include "facespan/report/answer.h"
#include "facespan/report/face_json.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

// Beyond this the matrix is of no use to read, and takes memory by the square.
constexpr std::size_t kMostCategoriesInMatrix = 100;

Json finite_or_null(double value) { return std::isfinite(value) ? Json(value) : Json(); }

Json metrics_json(const Measured& result) {
  Json metrics = Json::object();
  for (const MeasureText& text : measure_texts()) {
    const Metric* metric = result.find(text.name);
    if (!metric) continue;
    const auto& [mean, deviation, interval, trials] = metric->estimate;
    metrics[metric->name] = {{"mean", mean},
                             {"std", deviation},
                             {"ci95", interval_json(interval)},
                             {"values", metric->values}};
    if (metric->trials > 0)
      metrics[metric->name].update({{"count", metric->events}, {"of", metric->trials}});
  }
  return metrics;
}

Json measured_json(const Measured& result) {
  Json json{{"metrics", metrics_json(result)}};
  for (const auto& [name, curve, metric] : {std::tuple("roc", &result.roc, "true_accept_rate"),
                                            {"open_set", &result.open_set, "open_set_rate"}}) {
    if (curve->thresholds.empty()) continue;
    json[name] = {{"false_accept_rate", curve->false_accepts},
                  {"true_accept_rate", curve->true_accepts},
                  {"threshold", array_of(curve->thresholds, finite_or_null)},
                  {"ci95", band_json(curve->true_accepts, *result.find(metric))}};
  }
  return json;
}

Json category_json(const CategoryResult& part) {
  Json json = measured_json(part);
  for (const GalleryTrials& trials : part.galleries) {
    json["galleries"].push_back(
        {{"people", trials.people},
         {"strangers_named", finite_or_null(1.0 * trials.strangers_named / trials.strangers)},
         {"known_named", finite_or_null(1.0 * trials.known_named / trials.known)}});
  }
  return json;
}

Json matrix_json(const Result& result) {
  const auto table = [&](const std::function<Json(const CategoryCell&)>& value) {
    Json rows = Json::array();
    for (int row = 0; row < std::ssize(result.by); ++row) {
      Json& cells = rows.emplace_back();
      for (int column = 0; column < std::ssize(result.by); ++column) {
        const auto cell = result.matrix.find(std::minmax(row, column));
        cells.push_back(value(cell == result.matrix.end() ? CategoryCell() : cell->second));
      }
    }
    return rows;
  };
  const auto shares = [&](Index CategoryCell::* part, Index CategoryCell::* whole) {
    return table([&](const CategoryCell& cell) {
      return finite_or_null(1.0 * (cell.*part) / (cell.*whole));
    });
  };
  Json json{
      {"groups", array_of(result.by, [](const CategoryResult& part) { return part.category; })},
      {"false_pairs", table(&CategoryCell::impostors)},
      {"false_match_rate", shares(&CategoryCell::false_matches, &CategoryCell::impostors)},
      {"true_pairs", table(&CategoryCell::genuine)},
      {"false_non_match_rate", shares(&CategoryCell::false_non_matches, &CategoryCell::genuine)}};
  if (result.find("stated_false_match_rate"))
    json["stated_false_match_rate"] =
        shares(&CategoryCell::stated_false_matches, &CategoryCell::impostors);
  return json;
}

Json quality_json(const Result& result) {
  const bool of_pairs = result.find("false_match_rate") != nullptr;
  Json json;
  for (const auto& [rejected, least_quality, error, false_match_rate] : result.by_quality) {
    json["rejected"].push_back(rejected);
    json["threshold"].push_back(least_quality);
    if (!of_pairs || result.find("false_non_match_rate"))
      json[of_pairs ? "false_non_match_rate" : "error"].push_back(finite_or_null(error));
    if (of_pairs) json["false_match_rate"].push_back(finite_or_null(false_match_rate));
  }
  return json;
}

Json plain_result_json(const Evaluation& evaluation, const Result& result) {
  Json json{{"pipeline", result.pipeline}, {"title", result.title()}};
  json.update(measured_json(result));
  if (!result.score.name.empty())
    json["score"] = {{"name", result.score.name},
                     {"passes", result.score.negated ? "at most" : "at least"}};
  if (const std::string verdict = verdict_on_people(evaluation, result); !verdict.empty())
    json["verdict"] = verdict;
  for (const CategoryResult& part : result.by) json["by"][part.category] = category_json(part);
  if (!result.matrix.empty() && result.by.size() <= kMostCategoriesInMatrix)
    json["between"] = matrix_json(result);
  if (!result.by_quality.empty()) json["quality"] = quality_json(result);
  return json;
}

}  // namespace

Json interval_json(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

Json band_json(const std::vector<double>& shares, const Metric& like) {
  return array_of(shares, [&](double share) {
    return interval_json(wilson_interval(share, like.estimate.trials));
  });
}

Json results_json(const Evaluation& evaluation) {
  const auto comparison_json = [&](const Comparison& comparison) {
    Json json{{"better", comparison.better},
              {"worse", comparison.worse},
              {"difference", comparison.difference},
              {"p_value", comparison.p_value},
              {"significant", comparison.is_significant()}};
    if (comparison.category >= 0) {
      json.update({{"group", evaluation.results[0].by[comparison.category].category},
                   {"measure", comparison.measure}});
    }
    return json;
  };
  return {
      {"answer", answer_of(evaluation)},
      {"task", evaluation.options.task},
      {"headline", evaluation.headline},
      {"best", evaluation.best ? Json(*evaluation.best) : Json()},
      {"results",
       array_of(evaluation.results,
                [&](const Result& result) { return plain_result_json(evaluation, result); })},
      {"baseline",
       {{"name", evaluation.baseline.pipeline}, {"metrics", metrics_json(evaluation.baseline)}}},
      {"comparisons", array_of(evaluation.comparisons, comparison_json)},
      {"comparisons_by_group", array_of(evaluation.comparisons_by_category, comparison_json)},
      {"false_accept_rate", evaluation.options.pair_rate()},
      {"notes", evaluation.notes},
      {"seed", evaluation.options.seed},
      {"version", version()}};
}

}  // namespace facespan
