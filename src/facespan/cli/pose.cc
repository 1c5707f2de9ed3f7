#include <iostream>

#include "facespan/body/angles.h"
#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/report/pose_output.h"

namespace facespan::cli {
namespace {

struct PoseArgs {
  std::vector<Path> inputs;
  PoseOptions options;
  bool no_fingers = false;
};

void declare(Parser& parser, PoseArgs& args) {
  parser.positional("INPUT", args.inputs, "Photos, videos, or folders of them");
  declare_naming(parser, args.options.naming);
  parser.option("--csv", "FILE", args.options.csv,
                "Write a row of angles and keypoints for each person in each frame");
  parser.option("--annotate", "DIR", args.options.annotate,
                "Save copies with masks, bones, names and angles");
  parser.flag("--3d", args.options.in_space,
              "Give angles in space, from estimated depths, and not as the camera sees them");
  parser.flag("--no-fingers", args.no_fingers,
              "Leave out the hand network, which is slow on close views");
  parser.example("facespan pose game.mp4 --person Ada --csv ada.csv --annotate drawn/");
}

std::string angles_text(const Skeleton& skeleton, Side side) {
  std::vector<std::string> parts;
  for (const Joint joint : kJoints) {
    const double angle = angle_of(skeleton, side, joint);
    if (!std::isnan(angle)) parts.push_back(fmt::format("{} {:.0f}°", name_of(joint), angle));
  }
  return parts.empty() ? "no joint is in sight" : fmt::format("{}", fmt::join(parts, ", "));
}

void say_people(Context& context, const Path& path, const Footage& footage, const PoseArgs& args) {
  for (const BodyTrack& person : footage.people()) {
    if (is_video(path)) {
      context.say("{}: {}, from {} in {}", path, person.title(), span_text(person.span),
                  counted(person.frames, "frame"));
      continue;
    }
    const Pose pose = footage.clip(person, {0, INFINITY}).front().pose;
    context.say("{}: {}, {}", path, person.title(), box_text(pose.box()));
    for (const Side side : kSides) {
      context.say("  {}: {}", name_of(side),
                  angles_text(args.options.in_space ? pose.seen_in_space() : pose.seen, side));
    }
  }
}

ExitCode run(const PoseArgs& args, Context& context) {
  PoseOptions options = args.options;
  options.fingers = !args.no_fingers;
  PoseDocument document(std::cout, options.in_space);
  const PassedOver passed_over = pose(inputs_at(args.inputs), options, [&](const Posed& file) {
    if (context.json()) document.add(file);
    if (!file.footage) {
      context.skip({file.path, file.error});
      return;
    }
    if (!file.footage->flaw.empty()) context.skip(part_of({file.path, file.footage->flaw}));
    if (file.footage->people().empty()) context.say("{}: {}", file.path, file.nobody);
    say_people(context, file.path, *file.footage, args);
  });
  if (context.json()) document.finish(passed_over);
  return context.outcome();
}

}  // namespace

Command pose_command() {
  return make_command<PoseArgs>(
      "pose", "Follow each person's body, and measure the angles of their joints", declare, run);
}

}  // namespace facespan::cli
