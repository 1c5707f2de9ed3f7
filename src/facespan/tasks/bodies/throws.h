#pragma once

#include "facespan/media/passed_over.h"
#include "facespan/tasks/bodies/naming.h"
#include "facespan/tasks/bodies/outcome_sheet.h"
#include "facespan/tasks/bodies/throw_finder.h"
#include "facespan/tasks/bodies/throw_series.h"

namespace facespan {

struct ThrowsOptions {
  NamingOptions naming;
  std::string player;  // A name for all lone shooters who have none.
  std::string hoop;    // "X,Y,W,H", perhaps after a time. By default it is found in the picture.
  std::optional<double> speed;  // 2 is twice as fast as life. By default, from the ball's fall.
  bool ball = true;             // Without it, throws are found by the arm alone.
  Path actions;  // A model of actions. A throw then counts only while its timeline says `action`.
  std::string action = "shooting";
  Path model;  // A model of `throw`, to judge each.
  std::string
      by;       // A column of kOutcomesSheet, or "folder". By default, whichever tells days apart.
  Path save;    // A folder for kOutcomesSheet and each throw's keypoints: new, or an earlier one.
  Path report;  // Where write_report() puts its page.
  Path annotate;  // A folder for copies with the bodies, the flights and the score.
  bool fingers = true;
};

// What every such page has in it, so that only another may be replaced.
constexpr std::string_view kPracticeReportMark = R"(content="facespan throws")";

struct Throws {
  std::vector<FoundThrow> throws;
  std::vector<PracticeVideo> videos;
  std::vector<Skipped> skipped;
  PassedOver passed_over;

  std::vector<Path> inputs;
  ThrowsOptions options;
};

// `nothing` says why a file has no throws.
using OnThrows = std::function<void(const Path& file, std::span<const FoundThrow> throws,
                                    const std::string& nothing)>;

// In videos, files of keypoints, sheets that were saved earlier, and folders of them.
Throws find_throws(const std::vector<Path>& inputs, const ThrowsOptions& options,
                   const OnThrows& on_file = {});

}  // namespace facespan
