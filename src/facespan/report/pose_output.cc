#include "facespan/report/pose_output.h"

#include "facespan/body/angles.h"
#include "facespan/core/json_values.h"

namespace facespan {
namespace {

Json pose_json(const BodyDetection& detection, bool angles_in_space) {
  const Pose& pose = detection.moment.pose;
  const cv::Rect box = pose.box();
  Json json{{"track", detection.person->track},
            {"name", detection.person->name},
            {"box", {box.x, box.y, box.width, box.height}},
            {"confidence", rounded(pose.confidence, 1e3)}};
  for (const auto& [name, angle] : angles_of(pose, angles_in_space))
    json["angles"][name] = rounded(angle, 10);
  for (int i = 0; i < Skeleton::kSize; ++i) {
    const Point& point = pose.seen.points[i];
    json["keypoints"][Skeleton::name(i)] =
        is_seen(point) ? Json{rounded(point.x, 10), rounded(point.y, 10)} : Json();
  }
  for (const auto& border : pose.outline) {
    Json& polygon = json["mask"].emplace_back();
    for (const cv::Point& corner : border) polygon.push_back({corner.x, corner.y});
  }
  return json;
}

}  // namespace

Json track_json(const BodyTrack& person) {
  return {{"track", person.track},
          {"name", person.name},
          {"start", seek_time(person.span.start)},
          {"end", seek_time(person.span.end)},
          {"frames", person.frames}};
}

PoseDocument::PoseDocument(std::ostream& out, bool angles_in_space)
    : out_(out), angles_in_space_(angles_in_space) {}

void PoseDocument::add(const Posed& file) {
  const Path& path = file.path;
  if (!file.footage) {
    out_ << std::exchange(lead_, ",") << json_text(skipped_json(Skipped{path, file.error}));
    return;
  }
  const Footage& footage = *file.footage;
  Json people = Json::array();
  for (const BodyTrack& person : footage.people()) people.push_back(track_json(person));
  out_ << std::exchange(lead_, ",") << R"({"path":)" << json_text(path.native()) << R"(,"people":)"
       << json_text(people);
  if (!footage.flaw.empty()) out_ << R"(,"error":)" << json_text(footage.flaw);
  out_ << R"(,"frames":[)";
  const char* comma = "";
  footage.for_each_frame([&](std::span<const BodyDetection> detections) {
    Json frame{{"frame", detections[0].moment.frame},
               {"time", seek_time(detections[0].moment.time())}};
    for (const BodyDetection& detection : detections)
      frame["poses"].push_back(pose_json(detection, angles_in_space_));
    out_ << std::exchange(comma, ",") << json_text(frame);
  });
  out_ << "]}";
}

void PoseDocument::finish(const PassedOver& passed_over) {
  out_ << (lead_ == "," ? "" : lead_) << R"(],"passed_over":)"
       << json_text(passed_over_json(passed_over)) << "}\n"
       << std::flush;
}

}  // namespace facespan
