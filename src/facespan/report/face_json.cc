#include "facespan/report/face_json.h"

#include <cmath>

#include "facespan/face/face_picture.h"
#include "facespan/face/quality.h"
#include "facespan/nets/store.h"
#include "facespan/pipeline/expressions.h"

namespace facespan {

NLOHMANN_JSON_SERIALIZE_ENUM(Unknown, {{Unknown::kNoMatch, "no_match"},
                                       {Unknown::kTooPoor, "too_poor"},
                                       {Unknown::kNameTaken, "name_taken"},
                                       {Unknown::kTwoNames, "two_names"}})

double rounded(double value, double steps) { return std::round(value * steps) / steps; }

Json box_json(const Box& box) {
  const cv::Rect pixels = whole_pixels(box);
  return {pixels.x, pixels.y, pixels.width, pixels.height};
}

Json span_json(TimeSpan span) {
  return {{"start", rounded(span.start, 1e3)}, {"end", rounded(span.end, 1e3)}};
}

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
  const auto [yaw, pitch, roll] = head_pose(face);
  return {{"quality", rounded(score, 1e3)},
          {"size", cvRound(size_of(face))},
          {"sharpness", sharpness ? Json(rounded(*sharpness, 1e3)) : Json()},
          {"pose", {{"yaw", cvRound(yaw)}, {"pitch", cvRound(pitch)}, {"roll", cvRound(roll)}}}};
}

Json naming_json(const NamedFace& face) {
  Json document;
  document["name"] = face.name;
  document["reason"] = face.reason ? Json(face.reason->text) : Json();
  document["reason_code"] = face.reason ? Json(face.reason->kind) : Json();
  document["similarity"] = rounded(face.similarity);
  document["threshold"] = rounded(face.threshold);
  for (const NamedFace::Nearby& nearby : face.top) {
    document["top"].push_back({{"name", nearby.name}, {"similarity", rounded(nearby.similarity)}});
  }
  return document;
}

Json expression_json(VectorView probabilities, std::span<const std::string> classes) {
  Index best = 0;
  probabilities.maxCoeff(&best);
  Json document{{"expression", classes[best]}};
  for (Index i = 0; i < std::ssize(classes); ++i) {
    document["probabilities"][classes[i]] = rounded(probabilities(i));
  }
  return document;
}

namespace {

Json face_with(const Face& face, const Json& fields) {
  Json document = face_json(face);
  document.update(fields);
  return document;
}

Json labelled_json(const LabelledPhoto& photo) {
  return {{"path", photo.path.native()}, {"name", photo.label}};
}

}  // namespace

Json photo_json(const Path& path, std::span<const Face> faces) {
  return {{"path", path.native()}, {"faces", array_of(faces, face_json)}};
}

Json photo_json(const Path& path, std::span<const NamedFace> faces) {
  return {{"path", path.native()}, {"faces", array_of(faces, [](const NamedFace& face) {
                                      return face_with(face.face, naming_json(face));
                                    })}};
}

Json photo_json(const Path& path, std::span<const FaceExpression> faces,
                std::span<const std::string> classes) {
  const auto one = [&](const FaceExpression& face) {
    return face_with(face.face, expression_json(face.probabilities, classes));
  };
  return {{"path", path.native()}, {"faces", array_of(faces, one)}};
}

Json photo_json(const Skipped& skipped) {
  return {{"path", skipped.path.native()}, {"error", skipped.cause}};
}

Json verdict_json(const Verdict& verdict) {
  return {{"same", verdict.same},
          {"similarity", rounded(verdict.similarity)},
          {"threshold", rounded(verdict.threshold)},
          {"reason", verdict.reason},
          {"faces", array_of(verdict.faces, face_json)}};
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
    return document;
  };
  const auto poor_json = [](const Enrollment::PoorPhoto& poor) {
    Json document = labelled_json(poor.photo);
    document["reason"] = "the face is " + flaw_of(poor.face);
    document.update(quality_json(poor.face));
    return document;
  };
  const auto alias_json = [](const Enrollment::Alias& alias) {
    return Json{{"name", alias.name}, {"looks_like", alias.other}, {"advice", alias.advice()}};
  };
  return {{"added", enrollment.added},
          {"already_enrolled", enrollment.already_enrolled},
          {"no_face", array_of(enrollment.without_face, labelled_json)},
          {"several_faces", array_of(enrollment.choices, choice_json)},
          {"doubtful", array_of(enrollment.doubts, doubt_json)},
          {"too_poor", array_of(enrollment.too_poor, poor_json)},
          {"same_person", array_of(enrollment.aliases, alias_json)},
          {"skipped",
           array_of(enrollment.skipped, [](const Skipped& one) { return photo_json(one); })}};
}

Json people_json(std::span<const Person> people) {
  return {{"people", array_of(people, [](const Person& person) {
             return Json{{"name", person.name},
                         {"faces", person.faces},
                         {"hidden", person.hidden},
                         {"clearest_face", person.clearest}};
           })}};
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

Json calibration_json(const Calibration& calibration, const EncoderIdentity& encoder) {
  return {{"encoder", encoder.name},
          {"source", calibration.source},
          {"people", calibration.people},
          {"separation", rounded(calibration.separation)},
          {"verify_threshold",
           rounded(MatchRule::for_pairs(calibration, kUsualPairRate).least_threshold())}};
}

}  // namespace facespan
