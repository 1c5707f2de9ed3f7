#pragma once

#include "facespan/sport/activity.h"
#include "facespan/tasks/bodies/found_throw.h"
#include "facespan/tasks/bodies/naming.h"

namespace facespan {

struct ActionsOptions {
  NamingOptions naming;
  std::string hoop;  // These two as in ThrowsOptions.
  std::optional<double> speed;
  Path report;    // Where write_report() puts its page.
  Path annotate;  // A folder for a copy with the bodies, their actions, the ball and the rim.
};

// What every such page has in it, so that only another may be replaced.
constexpr std::string_view kActionsReportMark = R"(content="facespan actions")";

struct PlayerActions {
  BodyTrack person;
  Activity activity;
  std::vector<FoundThrow> throws;
  std::vector<std::string> pictures;  // For a report, a JPEG of each stretch.

  const FoundThrow* throw_in(const Stretch& stretch) const;  // Null if none is released in it.
};

struct RimSighting {
  double time = 0;
  Box box;  // In the frame of that time.
};

struct Actions {
  Path path;
  ActionsOptions options;
  Footage footage;
  double speed = 1;  // These two as in Play.
  double seen_speed = NAN;
  std::vector<PlayerActions> people;  // The most prominent first.
  std::vector<RimSighting> rims;      // Twice a second, while one is in view.
  std::vector<std::string> notes;     // What a reader should know.
  std::vector<Skipped> skipped;
  std::string nobody;  // What to say if it has no people.
};

// What each player in a video does, and when. Throws PhotoError if it cannot be read.
Actions find_actions(const Path& video, const ActionsOptions& options);

}  // namespace facespan
