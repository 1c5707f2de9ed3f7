#include "facespan/cli/body_arguments.h"
#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/cli/text_table.h"
#include "facespan/core/draft_folder.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/report/throw_output.h"

namespace facespan::cli {
namespace {

struct ThrowsArgs {
  std::vector<Path> inputs;
  NamingArgs naming;
  Path actions;
  Path model;
  Path save;
  bool no_fingers = false;
  ShotOptions options;
};

void declare(Parser& parser, ThrowsArgs& args) {
  parser.positional("INPUT", args.inputs, "Videos, files of keypoints, or folders of them");
  args.naming.declare(parser);
  parser.option("--actions", "MODEL", args.actions,
                "Keep only the throws that this model's timeline calls a shot");
  parser.option("--action", "CLASS", args.options.action, "What that model calls a shot");
  parser.option("--model", "MODEL", args.model, "Judge each throw with a model of 'throw'");
  parser.option("--save", "DIR", args.save,
                "Write each throw's keypoints, and a sheet for their outcomes");
  parser.flag("--no-fingers", args.no_fingers,
              "Leave out the hand network, which is slow on close views");
  parser.example("facespan throws game.mp4 --person Ada --actions actions.model --model ada.model");
}

std::string amount(double value, const ThrowMeasure& measure) {
  if (std::isnan(value)) return "-";
  return measure.joint ? fmt::format("{:.1f}{}", value, measure.unit)
                       : fmt::format("{:.2f} {}", value, measure.unit);
}

void say_shot(Context& context, const Shot& shot) {
  std::string line =
      fmt::format("{}: {}{} hand", title_of(shot), shot.shooter ? shot.shooter->title() + ", " : "",
                  name_of(shot.motion.hand));
  for (const char* name : {"knee_at_dip", "elbow_at_release"}) {
    const auto measure = std::ranges::find(throw_measures(), name, &ThrowMeasure::name);
    line += fmt::format(", {} {}", name,
                        amount(shot.motion.measures[measure - throw_measures().begin()], *measure));
  }
  if (const std::optional<Prediction>& guess = shot.prediction) {
    line += fmt::format("; the model says {} ({} {:.3g})", guess->ranking[0].name,
                        guess->score_name, guess->ranking[0].score);
  }
  context.say("{}", line);
}

void say_consistency(Context& context, const Shooter& shooter) {
  context.say("");
  context.say("{}{}:", counted(std::ssize(shooter.shots), "throw"),
              shooter.name ? " by " + *shooter.name : "");
  TextTable table{{"mean", "std", "throws", "measure"}};
  for (std::size_t i = 0; i < throw_measures().size(); ++i) {
    const ThrowMeasure& measure = throw_measures()[i];
    const auto& [count, mean, deviation] = shooter.consistency.spreads[i];
    if (count < 2) continue;
    table.push_back({fmt::format("{:.2f}", mean), fmt::format("{:.2f}", deviation),
                     std::to_string(count), fmt::format("{} ({})", measure.name, measure.unit)});
  }
  say_table(context, table);
  for (const Oddity& oddity : shooter.consistency.oddities) {
    const ThrowMeasure& measure = throw_measures()[oddity.measure];
    context.say("Unusual: {}, whose {} is {} and not about {}",
                title_of(*shooter.shots[oddity.position]), measure.name,
                amount(oddity.value, measure), amount(oddity.usual, measure));
  }
}

ShotOptions options_of(const ThrowsArgs& args) {
  ShotOptions options = args.options;
  if (!args.actions.empty()) options.actions = load_model(args.actions);
  if (!args.model.empty()) options.outcomes = load_model(args.model);
  options.naming = args.naming.naming();
  options.fingers = !args.no_fingers;
  return options;
}

void save_throws(std::span<const Shot> shots, DraftFolder& draft, const Path& folder,
                 Context& context) {
  if (!shots.empty()) save_shots(shots, draft.path());
  draft.finish();
  if (shots.empty()) {
    context.say("No throw was found, so {} stays empty.", folder);
  } else {
    context.say("Wrote {}. Put made or missed in its column 'result' to train on it.",
                folder / kOutcomesSheet);
  }
}

ExitCode run(const ThrowsArgs& args, Context& context) {
  auto [files, skipped] = list_clips(args.inputs);
  if (files.empty())
    throw InputError("there are no videos or files of keypoints in {}",
                     fmt::join(args.inputs, ", "));
  const ShotOptions options = options_of(args);
  ShotFinder finder(options);
  std::optional<DraftFolder> saved;
  if (!args.save.empty()) saved.emplace(args.save);

  std::vector<Shot> shots;
  for (const PhotoFile& file : files) {
    try {
      const ShotFinder::Found found = finder.find(file.path);
      if (!found.flaw.empty()) skipped.push_back(part_of({file.path, found.flaw}));
      if (found.shots.empty())
        context.say("{}: {}", file.path, found.has_people ? "no throw" : options.naming.nobody());
      for (const Shot& shot : found.shots) say_shot(context, shots.emplace_back(shot));
    } catch (const PhotoError& error) {
      skipped.push_back({file.path, error.cause()});
    }
  }
  for (const Skipped& each : skipped) context.skip(each);
  context.emit(throws_json(shots, skipped));
  for (const Shooter& shooter : shooters_of(shots)) {
    if (shooter.shots.size() > 1) say_consistency(context, shooter);
  }
  if (saved) save_throws(shots, *saved, args.save, context);
  return context.outcome();
}

}  // namespace

Command throws_command() {
  return make_command<ThrowsArgs>(
      "throws", "Find free throws, and measure the shooter's form and consistency", declare, run);
}

}  // namespace facespan::cli
