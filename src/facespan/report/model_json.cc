#include "facespan/report/model_json.h"

#include <ranges>

namespace facespan {
namespace {

// Further digits would be noise, and would differ between processors.
double significant(double value) { return std::stod(fmt::format("{:.6g}", value)); }

Json query_json(const Query& query) {
  Json document{{"path", query.path.native()}};
  if (!query.sample.empty()) document["sample"] = query.sample;
  return document;
}

}  // namespace

Json tuning_json(const Tuning& tuning) {
  Json document{{"measure", tuning.measure},
                {"method", tuning.method},
                {"options", Json::array()},
                {"candidates", Json::array()},
                {"left_out", tuning.left_out}};
  for (const TunedOption& option : tuning.options) {
    document["options"].push_back({{"stage", option.stage},
                                   {"name", option.name},
                                   {"values", option.values},
                                   {"training", option.training},
                                   {"validation", option.validation},
                                   {"best", option.values[option.best]},
                                   {"at_edge", option.at_edge}});
  }
  for (const Trial& trial : tuning.candidates) {
    document["candidates"].push_back(
        {{"pipeline", trial.setting.text()}, {"validation", trial.validation}});
  }
  return document;
}

Json training_json(const TrainingResult& result, const Path& model_path) {
  const auto& [model, strangers, encoding, has_positive] = result.trained;
  Json document{{"model", model_path.native()},
                {"pipeline", model.pipeline.text()},
                {"data", {{"samples", result.samples}, {"classes", model.learnt_classes.size()}}},
                {"tuning", tuning_json(result.tuning)},
                {"strangers", nullptr},
                {"encoder", encoding.has_value()}};
  if (strangers) {
    document["strangers"] = {{"threshold", significant(strangers->threshold)},
                             {"known_flagged", strangers->known_flagged()},
                             {"strangers_passed", strangers->false_match_rate}};
  }
  return document;
}

Json prediction_json(const Query& query, const Prediction& prediction, const Path& picture) {
  Json document = query_json(query);
  if (!prediction.ranking.empty()) {
    const std::string& score = prediction.score_name;
    document["class"] = prediction.ranking.front().name;
    document["unknown"] = prediction.unknown;
    document[score] = significant(prediction.ranking.front().score);
    if (prediction.familiarity) document["familiarity"] = significant(*prediction.familiarity);
    document["runners_up"] = Json::array();
    for (const RankedClass& other : prediction.ranking | std::views::drop(1)) {
      document["runners_up"].push_back({{"class", other.name}, {score, significant(other.score)}});
    }
  }
  for (const float value : prediction.vector) document["vector"].push_back(significant(value));
  if (!picture.empty()) document["picture"] = picture.native();
  return document;
}

Json prediction_json(const Query& query, const std::string& error) {
  Json document = query_json(query);
  document["error"] = error;
  return document;
}

Json stages_json(std::span<const StageHelp> stages) {
  Json list = Json::array();
  for (const StageHelp& stage : stages) {
    Json options = Json::array();
    for (const OptionHelp& option : stage.options) {
      options.push_back({{"name", option.name},
                         {"takes", option.takes},
                         {"default", option.preset},
                         {"help", option.help}});
    }
    list.push_back({{"name", stage.name},
                    {"kind", stage.kind},
                    {"summary", stage.summary},
                    {"options", options}});
  }
  return {{"stages", list}};
}

}  // namespace facespan
