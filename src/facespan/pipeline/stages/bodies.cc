#include "facespan/pipeline/stages/list.h"
#include "facespan/sport/action_features.h"
#include "facespan/sport/ball_handling.h"
#include "facespan/sport/throws.h"

namespace facespan {
namespace {

Operation make_pose(Arguments& arguments) {
  bool sides = false;
  arguments.flag("sides", sides, "Tell an action with the left side from the same with the right");
  const auto describe = [=](const Specimen& specimen, const Networks& /*networks*/) {
    return pose_features(specimen.clip, sides);
  };
  return Descriptor{.describe = describe, .body = BodyNeeds{}};
}

Descriptor needing(const char* need, std::optional<Vector> (*features_of)(ClipView)) {
  const auto describe = [=](const Specimen& specimen, const Networks& /*networks*/) {
    if (const std::optional<Vector> features = features_of(specimen.clip)) return *features;
    throw SampleError("{}", need);
  };
  return {.describe = describe, .body = BodyNeeds{}};
}

Operation make_motion(Arguments& /*arguments*/) {
  return needing("'motion' needs two or more frames of video that show the person",
                 motion_features);
}

std::optional<Vector> ball_and_handling_features(ClipView clip) {
  const std::optional<Vector> cues = ball_features(clip);
  const std::optional<Vector> handling = handling_features(clip);
  if (!cues || !handling) return std::nullopt;
  Vector both(cues->size() + handling->size());
  both << *cues, *handling;
  return both;
}

Operation make_ball(Arguments& arguments) {
  bool handling = false;
  arguments.flag("handling", handling,
                 "Also how the ball is held early and late, and how it moves");
  return needing("'ball' needs pictures, not keypoints",
                 handling ? ball_and_handling_features : ball_features);
}

Operation make_possession(Arguments& /*arguments*/) {
  Descriptor descriptor =
      needing("'possession' needs pictures, not keypoints", possession_features);
  descriptor.body = BodyNeeds{.ball = true};
  return descriptor;
}

Operation make_throw(Arguments& arguments) {
  std::optional<Joint> only;
  Arguments::Words<std::optional<Joint>> joints{{"all", std::nullopt}};
  for (const Joint joint : kJoints) joints.emplace_back(name_of(joint), joint);
  arguments.word("joint", only, joints, "Measure this joint alone");
  bool fingers = only && is_finger(*only);
  arguments.flag("fingers", fingers,
                 "Also the forefinger and the middle finger, which need a close view");

  const auto describe = [=](const Specimen& specimen, const Networks& /*networks*/) -> Vector {
    // A later one could be the shooter's celebration.
    const std::vector<Throw> throws = find_throws(specimen.clip);
    if (throws.empty())
      throw SampleError("no throw was found in it: no arm is seen to straighten above the head");
    std::vector<float> values;
    for (std::size_t i = 0; i < throw_measures().size(); ++i) {
      if (throw_measures()[i].is_of_flight) continue;
      const std::optional<Joint> joint = throw_measures()[i].joint;
      if (only ? joint == only : fingers || !joint || !is_finger(*joint))
        values.push_back(throws[0].measures[i]);
    }
    return Vector::Map(values.data(), std::ssize(values));
  };
  return Descriptor{.describe = describe,
                    .body = BodyNeeds{.fingers = fingers, .a_throw = true, .ball = true}};
}

}  // namespace

Stage pose_stage() {
  return {"pose",
          "The main person's joints relative to their body, their angles, and how both change",
          make_pose};
}

Stage motion_stage() {
  return {"motion", "Optical flow inside the main person's mask, less the camera's motion",
          make_motion};
}

Stage ball_stage() {
  return {"ball", "Signs of an orange ball near the main person, and where it is", make_ball};
}

Stage possession_stage() {
  return {"possession", "Whether the main person has the ball, where, and how it moves",
          make_possession};
}

Stage throw_stage() {
  return {"throw",
          "A free throw's angles and their rates at the dip and the release, and nothing later",
          make_throw};
}

}  // namespace facespan
