#pragma once

#include <string>
#include <vector>

#include "facespan/pipeline/stage.h"

namespace facespan {

// In the order in which they would stand in a pipeline.
const std::vector<Stage>& all_stages();

// Throws InputError, with a hint, if there is none of that name.
const Stage& stage_named(const std::string& name);

struct StageHelp {
  std::string name;
  std::string kind;
  std::string summary;
  std::vector<OptionHelp> options;
};

StageHelp help_for(const Stage& stage);

// On that stage, or with no name on all.
std::vector<StageHelp> help_on_stages(const std::string& name);

}  // namespace facespan
