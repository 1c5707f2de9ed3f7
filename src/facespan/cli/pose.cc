#include <iostream>

#include "facespan/body/angles.h"
#include "facespan/body/pose_drawing.h"
#include "facespan/cli/body_arguments.h"
#include "facespan/cli/command.h"
#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/data/outputs.h"
#include "facespan/report/pose_output.h"

namespace facespan::cli {
namespace {

struct PoseArgs {
  std::vector<Path> inputs;
  NamingArgs naming;
  Path csv;
  Path annotate;
  bool in_space = false;
  bool no_fingers = false;
};

void declare(Parser& parser, PoseArgs& args) {
  parser.positional("INPUT", args.inputs, "Photos, videos, or folders of them");
  args.naming.declare(parser);
  parser.option("--csv", "FILE", args.csv,
                "Write a row of angles and keypoints for each person in each frame");
  parser.option("--annotate", "DIR", args.annotate,
                "Save copies with masks, bones, names and angles");
  parser.flag("--3d", args.in_space,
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
                  angles_text(args.in_space ? pose.seen_in_space() : pose.seen, side));
    }
  }
}

PhotoListing listed(const PoseArgs& args) {
  PhotoListing listing = list_originals(args.inputs, {args.annotate});
  if (listing.photos.empty())
    throw InputError("there are no photos or videos in {}", fmt::join(args.inputs, ", "));
  for (const PhotoFile& file : listing.photos) {
    if (is_camera(file.path))
      throw InputError(
          "{} is a camera; record it first, as names and smoothing need the whole video",
          file.path);
  }
  if (!args.csv.empty() && extension_of(args.csv) != ".csv") {
    throw InputError("the table's name must end in .csv, which {} does not", args.csv);
  }
  if (!args.csv.empty()) check_outputs({&args.csv, 1}, args.inputs);
  return listing;
}

ExitCode run(const PoseArgs& args, Context& context) {
  const PhotoListing listing = listed(args);
  const Naming naming = args.naming.naming();
  const BodyFollower follower({.fingers = !args.no_fingers});
  std::optional<OutputFolder> copies;
  if (!args.annotate.empty())
    copies.emplace(args.annotate, listing.photos, OutputFolder::Holds::kCopies);
  std::optional<PoseTable> table;
  if (!args.csv.empty()) table.emplace(args.csv, args.in_space);
  std::optional<PoseDocument> document;
  if (context.json()) document.emplace(std::cout, args.in_space);

  const auto skip = [&](const Skipped& skipped) {
    context.skip(skipped);
    if (document) document->add(skipped);
  };
  std::ranges::for_each(listing.skipped, skip);
  for (Index i = 0; i < std::ssize(listing.photos); ++i) {
    const Path& path = listing.photos[i].path;
    try {
      const Footage footage = follower.follow(path, naming);
      if (copies) write_with_poses(path, footage, copies->copy_path(i), args.in_space);
      if (table) table->add(path, footage);
      if (document) document->add(path, footage);
      if (!footage.flaw.empty()) context.skip(part_of({path, footage.flaw}));
      if (footage.people().empty()) context.say("{}: {}", path, naming.nobody());
      say_people(context, path, footage, args);
    } catch (const PhotoError& error) {
      skip({path, error.cause()});
    }
  }
  if (document) document->finish();
  if (table) table->finish();
  return context.outcome();
}

}  // namespace

Command pose_command() {
  return make_command<PoseArgs>(
      "pose", "Follow each person's body, and measure the angles of their joints", declare, run);
}

}  // namespace facespan::cli
