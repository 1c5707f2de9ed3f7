#include <utility>

#include "facespan/cli/command.h"
#include "facespan/report/model_json.h"

namespace facespan::cli {
namespace {

struct StagesArgs {
  std::string name;
};

void declare(Parser& parser, StagesArgs& args) {
  parser.positional("STAGE", args.name, "One stage, to see its options", false);
  parser.example("facespan stages ridge");
}

void say_overview(Context& context, const std::vector<StageHelp>& stages) {
  std::string kind;
  for (const StageHelp& stage : stages) {
    if (std::exchange(kind, stage.kind) != stage.kind) context.say("{}", stage.kind);
    context.say("  {:<13} {}", stage.name, stage.summary);
  }
  context.say("");
  context.say(
      "'|' chains stages, '+' joins descriptors, and a list is tuned on the training data:");
  context.say("  gray | resize(64, 64) | mirror | (hog + lbp) | ridge(lambda=[0.1, 1, 10])");
  context.say("'facespan stages STAGE' lists a stage's options.");
}

void say_options(Context& context, const StageHelp& stage) {
  context.say("{}: {}", stage.name, stage.summary);
  if (stage.options.empty()) context.say("It takes no options.");
  for (const OptionHelp& option : stage.options) {
    context.say("  {:<14} {}", option.name, option.help);
    context.say("  {:<14} {}{}", "", option.takes,
                option.preset.empty() ? "" : "; by default " + option.preset);
  }
}

ExitCode run(const StagesArgs& args, Context& context) {
  const std::vector<StageHelp> stages = help_on_stages(args.name);
  args.name.empty() ? say_overview(context, stages) : say_options(context, stages.front());
  context.emit(stages_json(stages));
  return ExitCode::kDone;
}

}  // namespace

Command stages_command() {
  return make_command<StagesArgs>("stages", "List the stages that pipelines are made of", declare,
                                  run);
}

}  // namespace facespan::cli
