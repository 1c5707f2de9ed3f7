#include "facespan/report/evaluation_json.h"

#include <algorithm>

#include "facespan/core/installation.h"
#include "facespan/report/data_json.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

constexpr Index kMaxRanks = 50;
constexpr std::size_t kMaxHardest = 5;

Json metrics_json(const Result& result) {
  Json metrics = Json::object();
  for (const MeasureText& text : measure_texts()) {
    const Metric* metric = result.find(text.name);
    if (!metric) continue;
    const auto& [mean, deviation, interval] = metric->estimate;
    metrics[metric->name] = {{"mean", mean},
                             {"std", deviation},
                             {"ci95", interval ? Json{interval->low, interval->high} : Json()},
                             {"values", metric->values}};
  }
  return metrics;
}

// The curves of `option`, averaged over the splits that tried the same values of it.
Json tuned_json(const TunedOption& option, const std::vector<Tuning>& tunings) {
  std::vector<double> training(option.values.size());
  std::vector<double> validation(option.values.size());
  std::vector<int> wins(option.values.size());
  double count = 0;
  int at_edge = 0;
  for (const Tuning& tuning : tunings) {
    for (const TunedOption& other : tuning.options) {
      if (other.stage != option.stage || other.name != option.name || other.values != option.values)
        continue;
      ++count;
      ++wins[other.best];
      at_edge += other.at_edge ? 1 : 0;
      for (std::size_t i = 0; i < wins.size(); ++i) {
        training[i] += (other.training[i] - training[i]) / count;
        validation[i] += (other.validation[i] - validation[i]) / count;
      }
    }
  }
  return {{"stage", option.stage},          {"name", option.name},      {"values", option.values},
          {"training", training},           {"validation", validation}, {"wins", wins},
          {"at_edge", 2 * at_edge >= count}};
}

Json choices_json(const Result& result) {
  const Tuning& first = result.tunings[0];
  Json options = Json::array();
  for (const TunedOption& option : first.options)
    options.push_back(tuned_json(option, result.tunings));
  Json candidates = Json::array();
  for (const Trial& trial : first.candidates) {
    candidates.push_back({{"pipeline", trial.setting.text()},
                          {"training", trial.training},
                          {"validation", trial.validation}});
  }
  Json chosen = Json::array();
  for (const auto& [pipeline, splits] : result.choices())
    chosen.push_back({{"pipeline", pipeline}, {"splits", splits}});
  return {{"chosen", chosen},
          {"tuning",
           {{"method", result.tuning.empty() ? first.method : result.tuning},
            {"measure", first.measure},
            {"options", options}}},
          {"candidates", candidates},
          {"left_out", first.left_out}};
}

Json class_json(const Dataset& data, int label) {
  return label == kNoClass ? Json() : Json(data.classes[label]);
}

// Each sample with each wrong answer that it got, the most often repeated first.
Json mistakes_json(const Dataset& data, const std::vector<RowPrediction>& predictions) {
  std::map<std::pair<Index, int>, std::vector<RowPrediction>> alike;
  for (const RowPrediction& prediction : predictions) {
    if (!prediction.right()) alike[{prediction.row, prediction.predicted}].push_back(prediction);
  }
  std::vector<std::vector<RowPrediction>> mistakes;
  mistakes.reserve(alike.size());
  for (auto& entry : alike) mistakes.push_back(std::move(entry.second));
  std::ranges::stable_sort(mistakes, std::greater(), &std::vector<RowPrediction>::size);
  Json list = Json::array();
  for (const std::vector<RowPrediction>& times : mistakes) {
    const RowPrediction& prediction = times[0];
    list.push_back({{"row", prediction.row},
                    {"sample", data.samples[prediction.row].name},
                    {"true", data.classes[prediction.truth]},
                    {"predicted", class_json(data, prediction.predicted)},
                    {"rank", prediction.rank > 0 ? Json(prediction.rank) : Json()},
                    {"times", times.size()}});
  }
  return list;
}

Json groups_json(const Dataset& data, const std::vector<RowPrediction>& predictions) {
  std::map<int, std::vector<RowPrediction>> by_group;
  for (const RowPrediction& prediction : predictions) {
    if (const int group = data.samples[prediction.row].group; group >= 0)
      by_group[group].push_back(prediction);
  }
  Json list = Json::array();
  for (const auto& [group, own] : by_group) {
    list.push_back(
        {{"name", data.groups[group]}, {"tested", own.size()}, {"error", 1 - accuracy(own)}});
  }
  return list;
}

Json predictions_json(const Dataset& data, const std::vector<RowPrediction>& predictions) {
  const Index class_count = std::ssize(data.classes);
  const std::vector<ClassTally> tallies = tally_classes(predictions, class_count);
  Json classes = Json::array();
  for (int label = 0; label < class_count; ++label) {
    const ClassTally& tally = tallies[label];
    if (tally.tested == 0) continue;
    classes.push_back({{"name", data.classes[label]},
                       {"tested", tally.tested},
                       {"precision", tally.precision()},
                       {"recall", tally.recall()},
                       {"f1", tally.f1()}});
  }
  Json hardest = Json::array();
  for (const int label : hardest_classes(tallies)) {
    if (hardest.size() < kMaxHardest) hardest.push_back(data.classes[label]);
  }
  Json cells = Json::array();
  for (const auto& [cell, count] : confusion(predictions)) {
    cells.push_back({{"true", data.classes[cell.first]},
                     {"predicted", class_json(data, cell.second)},
                     {"count", count}});
  }
  return {{"classes", classes},
          {"hardest", hardest},
          {"confusion", cells},
          {"cmc", cumulative_matches(predictions, std::min(class_count, kMaxRanks))},
          {"groups", groups_json(data, predictions)},
          {"mistakes", mistakes_json(data, predictions)}};
}

Json curve_json(const std::vector<double>& curve) {
  return {
      {"false_accept_rate", std::vector(false_accept_grid().begin(), false_accept_grid().end())},
      {"true_accept_rate", curve}};
}

Json result_json(const Dataset& data, const Result& result) {
  Json json{{"pipeline", result.pipeline},
            {"title", result.title()},
            {"metrics", metrics_json(result)},
            {"unusable", Json::array()}};
  for (const auto& [row, cause] : result.rejections) {
    json["unusable"].push_back({{"sample", data.samples[row].name}, {"error", cause}});
  }
  json.update(choices_json(result));
  if (!result.predictions.empty()) json.update(predictions_json(data, result.predictions));
  if (!result.roc.empty()) json["roc"] = curve_json(result.roc);
  if (!result.open_set.empty()) json["open_set"] = curve_json(result.open_set);
  return json;
}

}  // namespace

Json evaluation_json(const Dataset& data, const Evaluation& evaluation) {
  Json results = Json::array();
  for (const Result& result : evaluation.results) results.push_back(result_json(data, result));
  for (std::size_t i = 0; evaluation.permutation && i < results.size(); ++i) {
    const PermutationTest& test = *evaluation.permutation;
    results[i]["permutation"] = {
        {"measure", test.measure}, {"p_value", test.p_values[i]}, {"by_chance", test.by_chance[i]}};
  }
  Json comparisons = Json::array();
  for (const Comparison& comparison : evaluation.comparisons) {
    comparisons.push_back({{"better", comparison.better},
                           {"worse", comparison.worse},
                           {"difference", comparison.difference},
                           {"p_value", comparison.p_value},
                           {"significant", comparison.is_significant()}});
  }
  Json learning = Json::array();
  for (const auto& [rows, training, test] : evaluation.learning_curve) {
    learning.push_back({{"samples", rows}, {"training", training}, {"test", test}});
  }
  const Split& first = evaluation.splits[0];
  return {
      {"answer", answer_of(evaluation)},
      {"task", evaluation.options.task},
      {"data", data_json(data)},
      {"split",
       {{"rule", evaluation.split},
        {"count", evaluation.splits.size()},
        {"training", first.training.size()},
        {"validation", first.validation.size()},
        {"test", first.test.size()},
        {"copies_in_test", evaluation.copies_in_test}}},
      {"headline", evaluation.headline},
      {"best", evaluation.best},
      {"results", results},
      {"baseline",
       {{"name", evaluation.baseline.pipeline}, {"metrics", metrics_json(evaluation.baseline)}}},
      {"p_value", evaluation.permutation ? Json(evaluation.permutation->p_value_of_best) : Json()},
      {"comparisons", comparisons},
      {"learning_curve", learning},
      {"false_accept_rate", evaluation.options.false_accept_rate},
      {"notes", evaluation.notes},
      {"seed", evaluation.options.seed},
      {"version", version()}};
}

}  // namespace facespan
