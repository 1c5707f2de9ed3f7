#include "facespan/report/pose_output.h"

#include "facespan/body/angles.h"
#include "facespan/core/csv.h"
#include "facespan/core/json_values.h"

namespace facespan {
namespace {

using Cells = std::vector<std::string>;

std::vector<std::pair<std::string, double>> angles_of(const Pose& pose, bool in_space) {
  const Skeleton skeleton = in_space ? pose.seen_in_space() : pose.seen;
  std::vector<std::pair<std::string, double>> angles;
  for (const Joint joint : kJoints) {
    for (const Side side : kSides)
      angles.emplace_back(name_of(side, joint), angle_of(skeleton, side, joint));
  }
  return angles;
}

Json pose_json(const BodySighting& sighting, bool angles_in_space) {
  const Pose& pose = sighting.moment.pose;
  const cv::Rect box = pose.box();
  Json json{{"track", sighting.person->track},
            {"name", sighting.person->name},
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

void add_keypoint_names(Cells& cells, std::string_view axes) {
  for (int i = 0; i < Skeleton::kSize; ++i) {
    for (const char axis : axes) cells.push_back(fmt::format("{}_{}", Skeleton::name(i), axis));
  }
}

}  // namespace

std::string csv_cell(double value, double steps) {
  return std::isfinite(value) ? fmt::format("{}", rounded(value, steps)) : "";
}

Json track_json(const BodyTrack& person) {
  return {{"track", person.track},
          {"name", person.name},
          {"start", rounded(person.span.start, 1e3)},
          {"end", rounded(person.span.end, 1e3)},
          {"frames", person.frames}};
}

PoseDocument::PoseDocument(std::ostream& out, bool angles_in_space)
    : out_(out), angles_in_space_(angles_in_space) {
  out_ << R"({"inputs":[)";
}

void PoseDocument::add(const Skipped& skipped) {
  out_ << std::exchange(comma_, ",")
       << json_text({{"path", skipped.path.native()}, {"error", skipped.cause}});
}

void PoseDocument::add(const Path& path, const Footage& footage) {
  Json people = Json::array();
  for (const BodyTrack& person : footage.people()) people.push_back(track_json(person));
  out_ << std::exchange(comma_, ",") << R"({"path":)" << json_text(path.native()) << R"(,"people":)"
       << json_text(people);
  if (!footage.flaw.empty()) out_ << R"(,"error":)" << json_text(footage.flaw);
  out_ << R"(,"frames":[)";
  const char* comma = "";
  footage.for_each_frame([&](std::span<const BodySighting> sightings) {
    Json frame{{"frame", sightings[0].moment.frame},
               {"time", rounded(sightings[0].moment.time(), 1e3)}};
    for (const BodySighting& sighting : sightings)
      frame["poses"].push_back(pose_json(sighting, angles_in_space_));
    out_ << std::exchange(comma, ",") << json_text(frame);
  });
  out_ << "]}";
}

void PoseDocument::finish() { out_ << "]}\n" << std::flush; }

PoseTable::PoseTable(const Path& path, bool angles_in_space)
    : draft_(path), angles_in_space_(angles_in_space) {
  Cells cells{"path", "frame", "time", "track", "player"};
  for (const auto& [name, angle] : angles_of({}, false)) cells.push_back(name + "_angle");
  require_replaceable(path, fmt::to_string(fmt::join(cells, ",")));
  add_keypoint_names(cells, "xy");
  draft_.write(csv_row(cells));
}

void PoseTable::add(const Path& path, const Footage& footage) {
  footage.for_each_frame([&](std::span<const BodySighting> sightings) {
    for (const auto& [person, moment] : sightings) {
      Cells cells{path, std::to_string(moment.frame), csv_cell(moment.time(), 1e4),
                  std::to_string(person->track), person->name.value_or("")};
      for (const auto& [name, angle] : angles_of(moment.pose, angles_in_space_))
        cells.push_back(csv_cell(angle, 10));
      for (const Point& point : moment.pose.seen.points)
        cells.insert(cells.end(), {csv_cell(point.x, 10), csv_cell(point.y, 10)});
      draft_.write(csv_row(cells));
    }
  });
}

std::string keypoints_csv(ClipView clip) {
  Cells header{"frame", "time"};
  add_keypoint_names(header, "xyz");
  header.insert(header.end(), {"ball_x", "ball_y", "ball_z"});
  std::string text = csv_row(header);
  for (const Moment& moment : clip) {
    Cells cells{std::to_string(moment.frame), csv_cell(moment.time(), 1e6)};
    const auto add = [&](const Point& point) {
      for (const float value : {point.x, point.y, point.z})
        cells.push_back(is_seen(point) ? fmt::format("{}", value) : "");
    };
    std::ranges::for_each(moment.pose.seen.points, add);
    add(moment.ball);
    text += csv_row(cells);
  }
  return text;
}

}  // namespace facespan
