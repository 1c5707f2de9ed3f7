#include "facespan/evaluate/remote_messages.h"

#include "facespan/core/messages.h"

namespace facespan {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TunedOption, stage, name, values, training, validation, best,
                                   at_edge)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rejection, row, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measure, name, value, trials)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoreKind, name, negated)

namespace {

Pipeline pipeline_from(const Json& text) { return Pipeline::parse(text.get<std::string>()); }

Json message_of_each(const std::vector<Trial>& trials) {
  Json message = Json::array();
  for (const auto& [setting, training, validation, clearance] : trials) {
    message.push_back({setting.text(), training, validation, clearance});
  }
  return message;
}

std::vector<Trial> each_trial_from(const Json& message) {
  std::vector<Trial> trials;
  for (const Json& one : message) {
    trials.push_back({pipeline_from(one.at(0)), one.at(1), one.at(2), one.at(3)});
  }
  return trials;
}

Json message_of(std::optional<double> number) { return number ? Json(*number) : Json(); }

std::optional<double> number_from(const Json& message) {
  return message.is_null() ? std::nullopt : std::optional(message.get<double>());
}

auto plain_fields(auto& options) {
  return std::tie(options.pipelines, options.task, options.split, options.repeats, options.tunings,
                  options.metric, options.strangers, options.claims, options.hide, options.sweep,
                  options.seed);
}

}  // namespace

void to_json(Json& message, const EvaluationOptions& options) {
  message = Json::array({plain_fields(options), message_of(options.false_accept_rate),
                         message_of(options.threshold)});
}

void from_json(const Json& message, EvaluationOptions& options) {
  std::size_t place = 0;
  std::apply([&](auto&... fields) { (message.at(0).at(place++).get_to(fields), ...); },
             plain_fields(options));
  options.false_accept_rate = number_from(message.at(1));
  options.threshold = number_from(message.at(2));
}

// Each takes its struct apart, so that a field that is added cannot be forgotten here.

Json message_of(const Trials& trials) {
  const auto& [all, measure, method] = trials;
  return Json::array({message_of_each(all), measure, method});
}

Trials trials_from(const Json& message) {
  return {each_trial_from(message.at(0)), message.at(1), message.at(2)};
}

Json message_of(const Tuning& tuning) {
  const auto& [best, measure, method, options, candidates, left_out] = tuning;
  return Json::array(
      {best.text(), measure, method, options, message_of_each(candidates), left_out});
}

Tuning tuning_from(const Json& message) {
  return {pipeline_from(message.at(0)),   message.at(1), message.at(2), message.at(3),
          each_trial_from(message.at(4)), message.at(5)};
}

Json message_of(const Attempt& attempt) {
  const auto& [rejections, measures, predictions, predictions_without_copies, pairs,
               threshold_pairs, category_pairs, score, qualities, galleries, open_set, fills] =
      attempt.findings;
  return Json::array(
      {message_of(attempt.tuning), rejections, measures, packed<RowPrediction>(predictions),
       packed<RowPrediction>(predictions_without_copies), packed<ScoredPair>(pairs),
       packed<ScoredPair>(threshold_pairs), packed<ScoredPair>(category_pairs), score,
       packed<float>(qualities), packed<GalleryTrials>(galleries), packed<ScoredPair>(open_set),
       packed<FillError>(fills), packed<Epoch>(attempt.history)});
}

Attempt attempt_from(const Json& message) {
  return {tuning_from(message.at(0)),
          {.rejections = message.at(1),
           .measures = message.at(2),
           .predictions = unpacked<RowPrediction>(message.at(3)),
           .predictions_without_copies = unpacked<RowPrediction>(message.at(4)),
           .pairs = unpacked<ScoredPair>(message.at(5)),
           .threshold_pairs = unpacked<ScoredPair>(message.at(6)),
           .category_pairs = unpacked<ScoredPair>(message.at(7)),
           .score = message.at(8),
           .qualities = unpacked<float>(message.at(9)),
           .galleries = unpacked<GalleryTrials>(message.at(10)),
           .open_set = unpacked<ScoredPair>(message.at(11)),
           .fills = unpacked<FillError>(message.at(12))},
          unpacked<Epoch>(message.at(13))};
}

}  // namespace facespan
