#include "facespan/cli/command.h"
#include "facespan/cli/text_table.h"
#include "facespan/core/text.h"
#include "facespan/report/throw_output.h"

namespace facespan::cli {
namespace {

struct ThrowsArgs {
  std::vector<Path> inputs;
  ThrowsOptions options;
  bool no_fingers = false;
};

void declare(Parser& parser, ThrowsArgs& args) {
  parser.positional("INPUT", args.inputs, "Videos, files of keypoints, or folders of them");
  declare_naming(parser, args.options.naming);
  parser.option("--actions", "MODEL", args.options.actions,
                "Keep only the throws that this model's timeline calls a shot");
  parser.option("--action", "CLASS", args.options.action, "What that model calls a shot");
  parser.option("--model", "MODEL", args.options.model, "Judge each throw with a model of 'throw'");
  parser.option("--save", "DIR", args.options.save,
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

void say_throw(Context& context, const FoundThrow& found) {
  std::string line =
      fmt::format("{}: {}{} hand", title_of(found),
                  found.shooter ? found.shooter->title() + ", " : "", name_of(found.motion.hand));
  for (const char* name : {"knee_at_dip", "elbow_at_release"}) {
    const auto measure = std::ranges::find(throw_measures(), name, &ThrowMeasure::name);
    line +=
        fmt::format(", {} {}", name,
                    amount(found.motion.measures[measure - throw_measures().begin()], *measure));
  }
  if (const std::optional<Prediction>& prediction = found.prediction) {
    line += fmt::format("; the model says {} ({} {:.3g})", prediction->ranking[0].name,
                        prediction->score_name, prediction->ranking[0].score);
  }
  context.say("{}", line);
}

void say_consistency(Context& context, const Shooter& shooter) {
  context.say("");
  context.say("{}{}:", counted(std::ssize(shooter.throws), "throw"),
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
                title_of(*shooter.throws[oddity.position]), measure.name,
                amount(oddity.value, measure), amount(oddity.usual, measure));
  }
}

ExitCode run(const ThrowsArgs& args, Context& context) {
  ThrowsOptions options = args.options;
  options.fingers = !args.no_fingers;
  const Throws all = find_throws(
      args.inputs, options,
      [&](const Path& file, std::span<const FoundThrow> throws, const std::string& nothing) {
        if (throws.empty()) context.say("{}: {}", file, nothing);
        for (const FoundThrow& found : throws) say_throw(context, found);
      });
  context.skip_all(all.skipped);
  context.emit(throws_json(all));
  for (const Shooter& shooter : shooters_of(all.throws)) {
    if (shooter.throws.size() > 1) say_consistency(context, shooter);
  }
  if (options.save.empty()) return context.outcome();
  if (all.throws.empty()) {
    context.say("No throw was found, so {} stays empty.", options.save);
  } else {
    context.say("Wrote {}. Put made or missed in its column 'result' to train on it.",
                options.save / kOutcomesSheet);
  }
  return context.outcome();
}

}  // namespace

Command throws_command() {
  return make_command<ThrowsArgs>(
      "throws", "Find free throws, and measure the shooter's form and consistency", declare, run);
}

}  // namespace facespan::cli
