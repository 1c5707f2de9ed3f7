#include <nlohmann/json.hpp>

#include "facespan/core/json_values.h"
#include "facespan/core/text.h"
#include "facespan/data/keypoint_file.h"

namespace facespan {
namespace {

using nlohmann::json;

constexpr auto kNames =
    std::to_array<std::pair<const char*, Keypoint>>({{"EYE", kEye},
                                                     {"EAR", kEar},
                                                     {"SHOULDER", kShoulder},
                                                     {"ELBOW", kElbow},
                                                     {"WRIST", kWrist},
                                                     {"1STFINGER", kInnerKnuckle},
                                                     {"5THFINGER", kOuterKnuckle},
                                                     {"HIP", kHip},
                                                     {"KNEE", kKnee},
                                                     {"ANKLE", kAnkle},
                                                     {"CALC", kHeel},
                                                     {"1STTOE", kToe}});

// Python writes a missing number as a bare NaN, which JSON does not have.
std::string with_nulls(std::string_view text) {
  std::string result;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!quoted && text.substr(i).starts_with("NaN")) {
      result += "null";
      i += 2;
      continue;
    }
    result += text[i];
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == '\\') result += text.substr(++i, 1);
  }
  return result;
}

// The file's z points up.
Point point_in(const json& object, const std::string& name) {
  if (!object.contains(name)) return kUnseen;
  const json& value = object[name];  // Copying a deeply nested one would overflow the stack.
  if (value.is_null() || std::ranges::any_of(value, &json::is_null)) return kUnseen;
  return {value.at(0).get<float>(), -value.at(2).get<float>(), value.at(1).get<float>()};
}

Moment moment_in(const json& frame) {
  const json& data = frame.at("data");
  const json& player = data.at("player");
  Skeleton skeleton;
  skeleton.points[Skeleton::kNose] = point_in(player, "NOSE");
  for (const auto& [name, keypoint] : kNames) {
    skeleton.at(kLeftSide, keypoint) = point_in(player, fmt::format("L_{}", name));
    skeleton.at(kRightSide, keypoint) = point_in(player, fmt::format("R_{}", name));
  }
  const double seconds = frame.at("time").get<double>() / 1000;
  return {.frame = count_in(frame.at("frame"), "frame"),
          .shown = {seconds, seconds},
          .pose = Pose::of(skeleton),
          .ball = point_in(data, "ball")};
}

}  // namespace

Recording read_spl_trial(const Path& path) try {
  constexpr std::uintmax_t kMostBytes = 100'000'000;
  if (std::filesystem::file_size(path) > kMostBytes) {
    throw InputError("it is over {} MB, which is too large for one trial", kMostBytes / 1'000'000);
  }
  const json trial = json::parse(with_nulls(read_file(path)));
  Recording recording;
  for (const json& frame : trial.at("tracking")) append(recording.clip, moment_in(frame));
  if (recording.clip.empty()) throw InputError("its \"tracking\" has no frames");
  for (const auto& [key, value] : trial.items()) {
    if (value.is_structured() || value.is_null()) continue;
    recording.facts[key] = clean_name(value.is_string() ? value.get<std::string>() : value.dump());
  }
  return recording;
} catch (const json::exception& error) {
  const std::string_view detail = error.what();
  throw InputError("it is not a trial in SPL's JSON: {:.200}", detail.substr(detail.find(' ') + 1));
}

}  // namespace facespan
