#include "facespan/report/face_json.h"

#include <charconv>
#include <cmath>

#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/nets/store.h"
#include "facespan/report/masks_json.h"

namespace facespan {

NLOHMANN_JSON_SERIALIZE_ENUM(FaceEvent::Kind, {{FaceEvent::Kind::kBegin, "begin"},
                                               {FaceEvent::Kind::kChange, "change"},
                                               {FaceEvent::Kind::kEnd, "end"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Unknown, {{Unknown::kNoMatch, "no_match"},
                                       {Unknown::kTooPoor, "too_poor"},
                                       {Unknown::kNameTaken, "name_taken"},
                                       {Unknown::kTwoNames, "two_names"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Flaw, {{Flaw::kSmall, "small"},
                                    {Flaw::kDark, "dark"},
                                    {Flaw::kBlurred, "blurred"},
                                    {Flaw::kTurned, "turned"},
                                    {Flaw::kEyesCovered, "eyes_covered"},
                                    {Flaw::kMouthCovered, "mouth_covered"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Enrollment::Status,
                             {{Enrollment::Status::kAdded, "added"},
                              {Enrollment::Status::kAlreadyEnrolled, "already_enrolled"},
                              {Enrollment::Status::kHeldBack, "held_back"}})

Json box_json(const Box& box) {
  const cv::Rect pixels = whole_pixels(box);
  return {pixels.x, pixels.y, pixels.width, pixels.height};
}

Json span_json(TimeSpan span) {
  return {{"start", seek_time(span.start)}, {"end", seek_time(span.end)}};
}

namespace {

// All else is worked out from these, so that a face that is read back is reported just the same.
Face with_rounded_landmarks(Face face) {
  for (cv::Point2f& point : face.landmarks)
    point = cv::Point2d(rounded(point.x, 10), rounded(point.y, 10));
  return face;
}

// Downward, so that it stays on its side of every bar.
double score_json(float score) { return std::floor(score * 1e3 + 1e-4) / 1e3; }

// With the fewest digits that give the same float again.
double exact_json(float number) {
  const std::string text = fmt::to_string(number);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

Json face_json(const Face& face) {
  const auto point_json = [](const cv::Point2f& point) {
    return Json{rounded(point.x, 10), rounded(point.y, 10)};
  };
  Json document{{"box", box_json(face.box)},
                {"confidence", rounded(face.confidence)},
                {"landmarks", array_of(face.landmarks, point_json)}};
  document.update(quality_json(face));
  return document;
}

Json quality_json(const Face& face) {
  const auto [score, sharpness] = face.quality;
  const auto [yaw, pitch, roll] = head_pose(with_rounded_landmarks(face));
  return {{"quality", score_json(score)},
          {"size", whole_size_of(face)},
          {"sharpness", sharpness ? Json(score_json(*sharpness)) : Json()},
          {"pose", {{"yaw", cvRound(yaw)}, {"pitch", cvRound(pitch)}, {"roll", cvRound(roll)}}}};
}

namespace {

Json identity_json(const Identity& face) {
  Json document;
  document["name"] = face.name;
  document["reason"] = face.reason ? Json(face.reason->text) : Json();
  document["reason_code"] = face.reason ? Json(face.reason->kind) : Json();
  document["similarity"] = rounded(face.similarity);
  document["threshold"] = rounded(face.threshold);
  if (face.is_labelled) document["labelled"] = true;
  for (const Identity::Nearby& nearby : face.top) {
    document["top"].push_back({{"name", nearby.name}, {"similarity", rounded(nearby.similarity)}});
  }
  return document;
}

Json expression_json(const Expression& expression) {
  Json document{{"expression", expression.probabilities[expression.best].first}};
  for (const auto& [name, probability] : expression.probabilities)
    document["probabilities"][name] = rounded(probability);
  return document;
}

Json faces_json(std::span<const FaceResult> faces) {
  return array_of(faces, [](const FaceResult& face) { return face_json(face); });
}

Json labelled_json(const LabelledPhoto& photo) {
  return {{"path", photo.path.native()}, {"name", photo.label}};
}

Json outcome_json(const Enrollment::Outcome& outcome) {
  Json document = labelled_json(outcome.photo);
  document.update(
      {{"status", outcome.status}, {"id", outcome.id}, {"box", box_json(outcome.face.box)}});
  document.update(quality_json(outcome.face));
  document["flaws"] = outcome.flaws;
  if (const std::optional<Enrollment::Doubt>& doubt = outcome.doubt) {
    document["flaws"].push_back(doubt->looks_like        ? "like_other"
                                : doubt->is_before_birth ? "before_birth"
                                                         : "unlike_own");
  }
  document["advice"] = outcome.advice();
  return document;
}

}  // namespace

Json face_json(const FaceResult& face) {
  Json document = Json::object();
  if (face.track > 0) document["track"] = face.track;
  if (face.span) {
    document.update(span_json(*face.span));
    document["time"] = seek_time(face.time);
  }
  document.update(face_json(face.face));
  if (face.identity) document.update(identity_json(*face.identity));
  if (face.expression) document.update(expression_json(*face.expression));
  if (face.embedding.size() > 0) document["embedding"] = array_of(face.embedding, exact_json);
  return document;
}

Json file_json(const FileResult& file) {
  if (!file.error.empty())
    return line_with(skipped_json({file.path, file.error}), file.passed_over);
  Json document{{"path", file.path.native()}};
  if (file.video) {
    document["seconds"] = rounded(file.video->seconds, 1e3);
    document["frames"] = file.video->frames;
  }
  Json faces = faces_json(file.faces);
  if (!file.encoder.empty()) {
    document["encoder"] = file.encoder;
    for (Json& face : faces) {  // Each is whole by itself, as one row of a database.
      face["encoder"] = file.encoder;
      if (const std::optional<PhotoSource>& source = file.source)
        face["source"] = {{"fingerprint", source->fingerprint},
                          {"size", {source->size.width, source->size.height}}};
    }
  }
  document[file.video ? "appearances" : "faces"] = std::move(faces);
  if (file.masks) document.update(masks_json(*file.masks));
  if (!file.flaw.empty()) document["incomplete"] = file.flaw;
  return line_with(std::move(document), file.passed_over);
}

Json frame_json(const Path& path, Index number, double time) {
  return {{"path", path.native()}, {"frame", number}, {"time", seek_time(time)}};
}

Json frame_json(const FrameResult& frame) {
  Json document = frame_json(frame.path, frame.number, frame.time);
  document["faces"] = faces_json(frame.faces);
  return document;
}

Json event_json(const FaceEvent& event) {
  Json document{{"event", event.kind}};
  document.update(face_json(event.appearance));
  return document;
}

Json tracked_json(const TrackedFrame& tracked) {
  return {{"frame", tracked.frame.number},
          {"time", seek_time(tracked.frame.shown.start)},
          {"faces", faces_json(tracked.faces)},
          {"events", array_of(tracked.events, event_json)}};
}

Json compared_json(const FaceComparison& comparison) {
  Json document;
  Json skipped = Json::array();
  for (const auto& [side, files] :
       {std::pair{"first", &comparison.first}, {"second", &comparison.second}}) {
    document[side] = Json::array();
    for (const FileResult& file : *files) {
      if (!file.error.empty() || !file.flaw.empty())
        skipped.push_back(skipped_json({file.path, file.error + file.flaw}));
      for (FaceResult face : file.faces) {
        face.embedding = {};
        Json placed{{"path", file.path.native()}};
        placed.update(face_json(face));
        document[side].push_back(std::move(placed));
      }
    }
  }
  document["false_match_rate"] = comparison.false_match_rate;
  document["skipped"] = std::move(skipped);
  return document;
}

Json comparison_json(const FaceComparison& comparison) {
  const auto table = [](const auto& values, auto convert) {
    Json rows = Json::array();
    for (Index row = 0; row < values.rows(); ++row)
      rows.push_back(array_of(values.row(row), convert));
    return rows;
  };
  const auto number = [](float value) { return rounded(value); };
  Json document = compared_json(comparison);
  document["similarity"] = table(comparison.similarities, number);
  document["threshold"] = table(comparison.thresholds, number);
  document["same"] = table(comparison.same, [](bool same) { return same; });
  return document;
}

Json skipped_json(const Skipped& skipped) {
  return {{"path", skipped.path.native()}, {"error", skipped.cause}};
}

Json passed_over_json(const PassedOver& passed_over) {
  const auto& [extensions, companions, own_copies, folders] = passed_over;
  return {{"extensions", extensions},
          {"companions", companions},
          {"own_copies", own_copies},
          {"folders", folders}};
}

Json line_with(Json line, const PassedOver& passed_over) {
  if (!passed_over.empty()) line["passed_over"] = passed_over_json(passed_over);
  return line;
}

Json verdict_json(const Verdict& verdict) {
  return {{"same", verdict.same},
          {"similarity", rounded(verdict.similarity)},
          {"threshold", rounded(verdict.threshold)},
          {"reason", verdict.reason},
          {"faces", array_of(verdict.faces, [](const Face& face) { return face_json(face); })}};
}

Json enrollment_json(const Enrollment& enrollment) {
  const auto choice_json = [](const Enrollment::Choice& choice) {
    Json document = labelled_json(choice.photo);
    document["faces"] = choice.face_count;
    document["box"] = box_json(choice.box);
    document["chosen_by"] = choice.by_agreement ? "agreement" : "dominance";
    return document;
  };
  const auto doubt_json = [](const Enrollment::Doubt& doubt) {
    Json document = labelled_json(doubt.photo);
    document["looks_like"] = doubt.looks_like;
    document["advice"] = doubt.advice();
    if (doubt.is_before_birth) document["before_birth"] = true;
    return document;
  };
  Json too_poor = Json::array();
  for (const Enrollment::Outcome& outcome : enrollment.faces) {
    if (!is_too_poor(outcome.face)) continue;
    too_poor.push_back(labelled_json(outcome.photo));
    too_poor.back()["reason"] = "the face is " + flaw_of(outcome.face);
    too_poor.back().update(quality_json(outcome.face));
  }
  const auto alias_json = [](const Enrollment::Alias& alias) {
    return Json{{"name", alias.name}, {"looks_like", alias.other}, {"advice", alias.advice()}};
  };
  return {{"added", enrollment.added},
          {"already_enrolled", enrollment.already_enrolled},
          {"held_back", enrollment.held_back()},
          {"faces", array_of(enrollment.faces, outcome_json)},
          {"no_face", array_of(enrollment.without_face, labelled_json)},
          {"several_faces", array_of(enrollment.choices, choice_json)},
          {"doubtful", array_of(enrollment.doubts, doubt_json)},
          {"too_poor", too_poor},
          {"same_person", array_of(enrollment.aliases, alias_json)},
          {"skipped", array_of(enrollment.skipped, skipped_json)},
          {"passed_over", passed_over_json(enrollment.passed_over)}};
}

Json person_json(const Person& person) {
  return {{"name", person.name},
          {"faces", person.faces},
          {"hidden", person.hidden},
          {"clearest_face", person.clearest},
          {"born", person.born.empty() ? Json() : Json(person.born)}};
}

Json people_json(std::span<const Person> people) {
  return {{"people", array_of(people, person_json)}};
}

Json networks_json(std::span<const Manifest> networks) {
  return {{"networks", array_of(networks, [](const Manifest& network) {
             const Path path = network_path(network);
             return Json{
                 {"name", network.name},          {"job", job_name(network.job)},
                 {"default", network.is_default}, {"present", std::filesystem::exists(path)},
                 {"path", path.native()},         {"licence", network.licence},
                 {"source", network.source},      {"sha256", network.sha256}};
           })}};
}

Json calibration_json(const Calibrated& calibrated) {
  const auto& [encoder, calibration, verify_threshold, skipped] = calibrated;
  return {{"encoder", encoder.name},
          {"source", calibration.source},
          {"people", calibration.people},
          {"separation", rounded(calibration.separation)},
          {"verify_threshold", rounded(verify_threshold)},
          {"skipped", array_of(skipped, skipped_json)}};
}

}  // namespace facespan
