#pragma once

#include <string>

#include "facespan/evaluate/evaluation.h"

namespace facespan {

struct ReportOptions {
  std::string title;    // Empty: one is made of the data's name.
  std::string command;  // That reproduces the evaluation.
  std::string recipe;   // The text of the recipe that the command names, if any.
};

// One page that holds its own scripts and pictures, and asks nothing of any network. The evaluation
// must have been run on `workspace` with EvaluationOptions::illustrated.
std::string html_report(const Workspace& workspace, const Evaluation& evaluation,
                        const ReportOptions& options);

}  // namespace facespan
