#include "facespan/report/video_json.h"

#include "facespan/report/face_json.h"

namespace facespan {
namespace {

Json measured_once(double value) { return {{"mean", value}, {"std", 0.0}}; }

}  // namespace

Json appearance_json(const Track& track, const Json& fields) {
  const Track::Look& best = track.looks.front();
  Json document{{"track", track.number}};
  document.update(span_json(track.span()));
  document["time"] = rounded(best.time, 1e3);
  document.update(face_json(best.face));
  document.update(fields);
  return document;
}

Json video_json(const Path& path, const Followed& followed, const Json& appearances) {
  Json document{{"path", path.native()},
                {"seconds", rounded(followed.seconds, 1e3)},
                {"frames", followed.frames},
                {"appearances", appearances}};
  if (!followed.flaw.empty()) document["incomplete"] = followed.flaw;
  return document;
}

Json frame_json(const Path& path, const Frame& frame) {
  return {
      {"path", path.native()}, {"frame", frame.number}, {"time", rounded(frame.shown.start, 1e3)}};
}

Json presence_json(const Presence& presence, std::span<const std::string> classes) {
  const auto answer_json = [&](const Presence::Answer& answer) {
    Json document = face_json(answer.face);
    document["class"] = classes[answer.margin > 0 ? 1 : 0];
    document["margin"] = rounded(answer.margin);
    return document;
  };
  return {{"class", classes[presence.present() ? 1 : 0]},
          {"unknown", false},
          {"present", presence.present()},
          {"faces", array_of(presence.faces, answer_json)}};
}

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

}  // namespace facespan
