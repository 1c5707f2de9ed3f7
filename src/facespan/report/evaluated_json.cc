#include "facespan/report/evaluated_json.h"

#include "facespan/report/evaluation_json.h"
#include "facespan/report/face_json.h"

namespace facespan {
namespace {

Json measured_once(double value) { return {{"mean", value}, {"std", 0.0}}; }

Json detection_score_json(const DetectionScore& score, const std::string& method) {
  const Json metrics{{"precision", measured_once(score.precision())},
                     {"recall", measured_once(score.recall())},
                     {"average_precision", measured_once(score.average_precision())}};
  return {{"data", {{"samples", score.photos}, {"classes", 1}, {"faces", score.faces}}},
          {"results", Json::array({{{"pipeline", method},
                                    {"metrics", metrics},
                                    {"found", score.found_faces},
                                    {"false", score.false_boxes}}})}};
}

Json presence_score_json(const PresenceScore& score, const std::string& method) {
  const auto& [genuine, impostors, missed, false_yes] = score.decisions;
  const double recall = 1 - missed / genuine;
  Json metrics{{"accuracy", measured_once(1 - (missed + false_yes) / (genuine + impostors))},
               {"precision",
                measured_once((genuine - missed) / std::max(genuine - missed + false_yes, 1.0))},
               {"recall", measured_once(recall)}};
  if (score.auc) {
    metrics["balanced_accuracy"] = measured_once((recall + 1 - false_yes / impostors) / 2);
    metrics["auc"] = measured_once(*score.auc);
  }
  return {{"data",
           {{"samples", std::llround(genuine + impostors)},
            {"classes", 2},
            {"present", std::llround(genuine)}}},
          {"results", Json::array({{{"pipeline", method}, {"metrics", metrics}}})}};
}

Json with_skipped(Json document, std::span<const Skipped> skipped) {
  document["skipped"] = array_of(skipped, skipped_json);
  return document;
}

}  // namespace

Json evaluated_json(const Evaluated& evaluated) {
  if (const auto* detector = std::get_if<DetectorEvaluation>(&evaluated)) {
    return with_skipped(detection_score_json(detector->score, detector->detector),
                        detector->score.skipped);
  }
  if (const auto* presence = std::get_if<PresenceEvaluation>(&evaluated)) {
    return with_skipped(presence_score_json(presence->score, presence->pipeline),
                        presence->score.skipped);
  }
  const auto& pipelines = std::get<PipelineEvaluation>(evaluated);
  const Dataset& data = pipelines.study->data();
  Json document = evaluation_json(data, pipelines.evaluation);
  if (!pipelines.title.empty()) document["title"] = pipelines.title;
  document["passed_over"] = passed_over_json(data.passed_over);
  return with_skipped(std::move(document), data.skipped);
}

Json demo_json(const Demo& demo) {
  return {{"encoder", demo.encoder},
          {"known",
           {{"photos", demo.known_photos},
            {"named_rightly", demo.named_rightly},
            {"unknown", demo.left_unknown}}},
          {"strangers", {{"photos", demo.stranger_photos}, {"named", demo.strangers_named}}},
          {"picture", demo.picture.native()},
          {"comparison", evaluated_json(demo.comparison)},
          {"report", demo.comparison.report.native()}};
}

}  // namespace facespan
