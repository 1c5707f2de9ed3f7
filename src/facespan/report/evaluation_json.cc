#include "facespan/report/evaluation_json.h"

#include <algorithm>

#include "facespan/evaluate/matching.h"
#include "facespan/report/data_json.h"
#include "facespan/report/result_json.h"

namespace facespan {
namespace {

constexpr Index kMaxRanks = 50;
constexpr std::size_t kMaxHardest = 5;

// The curves of `option`, averaged over the splits that tried the same values of it.
Json tuned_json(const TunedOption& option, const std::vector<Tuning>& tunings) {
  std::vector<double> training(option.values.size());
  std::vector<double> validation(option.values.size());
  std::vector<int> wins(option.values.size());
  double count = 0;
  std::vector<int> at_edge(option.values.size());
  for (const Tuning& tuning : tunings) {
    for (const TunedOption& other : tuning.options) {
      if (other.stage != option.stage || other.name != option.name || other.values != option.values)
        continue;
      ++count;
      ++wins[other.best];
      at_edge[other.best] += other.at_edge ? 1 : 0;
      for (std::size_t i = 0; i < wins.size(); ++i) {
        training[i] += (other.training[i] - training[i]) / count;
        validation[i] += (other.validation[i] - validation[i]) / count;
      }
    }
  }
  return {{"stage", option.stage},
          {"name", option.name},
          {"values", option.values},
          {"training", training},
          {"validation", validation},
          {"wins", wins},
          {"at_edge", 2 * std::ranges::max(at_edge) > count}};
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

Json worst_pairs_json(const Dataset& data, const Result& result, bool genuine) {
  Json list = Json::array();
  for (const ScoredPair& pair : result.worst_pairs) {
    if (pair.genuine != genuine) continue;
    const auto [first, second] = std::minmax(pair.first.row, pair.second.row);
    list.push_back({{"rows", {first, second}},
                    {"samples", Json::array({data.samples[first].name, data.samples[second].name})},
                    {"score", in_users_terms(pair.score, result.score)}});
  }
  return list;
}

Json learning_json(const std::vector<LearningPoint>& curve) {
  Json points = Json::array();
  for (const auto& [rows, training, test] : curve) {
    points.push_back({{"samples", rows},
                      {"training", training},
                      {"test", test.mean},
                      {"ci95", interval_json(test.interval)}});
  }
  return points;
}

Json history_json(const std::vector<Epoch>& history) {
  Json lists;
  for (const Epoch& epoch : history) {
    lists["training_cost"].push_back(epoch.training_cost);
    lists["training_error"].push_back(epoch.training_error);
    if (!epoch.validation_cost) continue;
    lists["validation_cost"].push_back(*epoch.validation_cost);
    lists["validation_error"].push_back(*epoch.validation_error);
  }
  return lists;
}

void add_training(const Evaluation& evaluation, const Result& result, Json& json) {
  json["learning_curve"] = learning_json(result.learning_curve);
  if (!result.history.empty()) json["history"] = history_json(result.history);
  if (evaluation.options.gradient_check) json["gradient_check"] = nullptr;
  if (const std::optional<GradientCheck>& check = result.gradient_check) {
    json["gradient_check"] = check->error;
    json["gradients"] = {{"analytic", check->analytic}, {"numerical", check->numerical}};
  }
}

Json sweeps_json(const Evaluation& evaluation) {
  Json list = Json::array();
  for (const auto& [title, option, results] : evaluation.sweeps) {
    list.push_back({{"title", title},
                    {"stage", option.stage},
                    {"name", option.name},
                    {"values", option.values},
                    {"results", results}});
  }
  return list;
}

// Adds to a result's document what it says of the samples.
void add_samples(const Dataset& data, const Result& result, Json& json) {
  json["unusable"] = Json::array();
  std::map<std::string, Index> sizes;
  std::map<std::string, Index> unusable;
  for (const Sample& sample : data.samples) ++sizes[sample.category];
  for (const auto& [row, cause] : result.rejections) {
    json["unusable"].push_back({{"sample", data.samples[row].name}, {"error", cause}});
    ++unusable[data.samples[row].category];
  }
  for (const CategoryResult& part : result.by)
    json["by"][part.category].update(
        {{"samples", sizes[part.category]}, {"unusable", unusable[part.category]}});
  json.update(choices_json(result));
  if (!result.predictions.empty()) {
    json.update(predictions_json(data, result.predictions));
    const Metric* identified = result.find("identification_accuracy");
    json["cmc_ci95"] = band_json(json["cmc"], identified ? *identified : *result.find("accuracy"));
  }
  if (result.worst_pairs.empty()) return;
  json["false_matches"] = worst_pairs_json(data, result, false);
  json["false_non_matches"] = worst_pairs_json(data, result, true);
}

}  // namespace

Json evaluation_json(const Dataset& data, const Evaluation& evaluation) {
  Json document = results_json(evaluation);
  for (std::size_t i = 0; i < evaluation.results.size(); ++i) {
    Json& result = document["results"][i];
    add_samples(data, evaluation.results[i], result);
    add_training(evaluation, evaluation.results[i], result);
    if (const std::optional<PermutationTest>& test = evaluation.permutation)
      result["permutation"] = {{"measure", test->measure},
                               {"p_value", test->p_values[i]},
                               {"by_chance", test->by_chance[i]}};
  }
  const Split& first = evaluation.splits[0];
  document.update(
      {{"data", data_json(data)},
       {"split",
        {{"rule", evaluation.split},
         {"count", evaluation.splits.size()},
         {"training", first.training.size()},
         {"validation", first.validation.size()},
         {"test", first.test.size()},
         {"copies_in_test", evaluation.copies_in_test}}},
       {"p_value", evaluation.permutation ? Json(evaluation.permutation->p_value_of_best) : Json()},
       {"learning_curve", evaluation.best
                              ? learning_json(evaluation.results[*evaluation.best].learning_curve)
                              : Json::array()},
       {"sweeps", sweeps_json(evaluation)}});
  if (evaluation.options.tests_all()) document["naming_rate"] = evaluation.options.naming_rate();
  return document;
}

}  // namespace facespan
