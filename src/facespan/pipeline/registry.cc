#include "facespan/pipeline/registry.h"

#include <fmt/ranges.h>

#include "facespan/core/text.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

std::string kind_of(const Operation& operation) {
  if (std::holds_alternative<Filter>(operation)) return "Image to image";
  if (const auto* descriptor = std::get_if<Descriptor>(&operation)) {
    return descriptor->body ? "Clip to vector" : "Image to vector";
  }
  const auto* learner = std::get_if<Learner>(&operation);
  if (learner == nullptr) return "Training only";
  return learner->score_kind ? "Estimator" : "Vector to vector";
}

}  // namespace

const std::vector<Stage>& all_stages() {
#define FACESPAN_MAKE(name) name##_stage(),
  static const std::vector<Stage> stages{FACESPAN_STAGES(FACESPAN_MAKE)};
  return stages;
}

const Stage& stage_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Stage& stage : all_stages()) {
    if (stage.name == name) return stage;
    names.push_back(stage.name);
  }
  if (name == "auto") throw InputError("'auto' chooses a whole pipeline, so it must stand alone");
  throw InputError("there is no stage '{}'{}\nThe stages are {}.", name, did_you_mean(name, names),
                   fmt::join(names, ", "));
}

StageHelp help_for(const Stage& stage) {
  Arguments arguments({});
  const Operation operation = stage.make(arguments);
  return {stage.name, kind_of(operation), stage.summary, arguments.declared()};
}

std::vector<StageHelp> help_on_stages(const std::string& name) {
  if (!name.empty()) return {help_for(stage_named(name))};
  std::vector<StageHelp> stages;
  std::ranges::transform(all_stages(), std::back_inserter(stages), help_for);
  return stages;
}

}  // namespace facespan
