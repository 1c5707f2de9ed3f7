#include "facespan/cli/command.h"
#include "facespan/cli/text_table.h"
#include "facespan/core/text.h"
#include "facespan/report/throw_output.h"
#include "facespan/report/throw_report.h"
#include "facespan/sport/key_measures.h"

namespace facespan::cli {
namespace {

struct ThrowsArgs {
  std::vector<Path> inputs;
  ThrowsOptions options;
  bool no_ball = false;
  bool no_fingers = false;
};

void declare(Parser& parser, ThrowsArgs& args) {
  parser.positional("INPUT", args.inputs,
                    "Videos, files of keypoints, a saved outcomes.csv, or folders of them");
  parser.option("--report", "FILE", args.options.report,
                "Write a page for the coach, with pictures of each shot");
  parser.option("--annotate", "DIR", args.options.annotate,
                "Save copies with the bones, the flights and the score");
  parser.option("--save", "DIR", args.options.save,
                "Write outcomes.csv and each throw's keypoints; corrections made there are kept");
  declare_court(parser, args.options.hoop, args.options.speed);
  parser.option("--by", "COLUMN", args.options.by,
                "Compare by this column of outcomes.csv, or 'folder'; by default by day");
  declare_naming(parser, args.options.naming);
  parser.option("--player", "NAME", args.options.player,
                "Take the unnamed shooters of all inputs for this one person");
  parser.option("--actions", "MODEL", args.options.actions,
                "Keep only the throws that this model's timeline calls a shot");
  parser.option("--action", "CLASS", args.options.action, "What that model calls a shot");
  parser.option("--model", "MODEL", args.options.model, "Judge each throw with a model of 'throw'");
  parser.flag("--no-ball", args.no_ball,
              "Find throws by the arm alone, as in a drill with no ball");
  parser.flag("--no-fingers", args.no_fingers,
              "Leave out the hand network, which is slow on close views");
  parser.example("facespan throws practice.mp4 --report practice.html");
  parser.example("facespan throws game.mp4 --person Ada --actions actions.model --model ada.model");
}

void say_throw(Context& context, const FoundThrow& found) {
  std::vector<std::string> parts;
  if (found.result || found.shot)
    parts.push_back(found.result ? name_of(*found.result) : "outcome not seen");
  if (found.shooter || !found.player.empty())
    parts.push_back(found.shooter ? found.shooter->title() : found.player);
  if (!found.clip.empty()) parts.push_back(name_of(found.motion.hand) + " hand");
  const Throw motion = found.comparable();
  for (const char* name :
       {"knee_at_dip",
        std::isnan(motion.measure("release_angle")) ? "elbow_at_release" : "release_angle"}) {
    if (const double value = motion.measure(name); !std::isnan(value))
      parts.push_back(
          fmt::format("{} {}", name, throw_measures()[position_of_measure(name)].text(value)));
  }
  std::string line = fmt::format("{}: {}", found.source, fmt::join(parts, ", "));
  if (const std::optional<Prediction>& prediction = found.prediction) {
    line += fmt::format("; the model says {} ({} {:.3g})", prediction->ranking[0].name,
                        prediction->score_name, prediction->ranking[0].score);
    if (!prediction->caveat.empty()) line += ", but " + prediction->caveat;
  }
  context.say("{}", line);
}

void say_shooter(Context& context, const ThrowSeries& shooter) {
  context.say("");
  context.say("{}: {}", shooter.name.value_or("In all"), shooter.score_text());
  for (const ThrowSeries& day : shooter.days())
    context.say("  {}: {}", day.name.value_or("others"), day.score_text());
  TextTable table{{"average", "give or take", "throws", "measure"}};
  for (const KeyMeasure& measure : kKeyMeasures) {
    const auto& [count, mean, deviation] = shooter.consistency.spreads[measure.position()];
    if (count < 2) continue;
    table.push_back({measure.text(mean), measure.text(deviation), std::to_string(count),
                     count < 3
                         ? std::string(measure.label)
                         : fmt::format("{}: {}", measure.label, measure.steadiness(deviation))});
  }
  if (table.size() > 1) say_table(context, table);
  for (const Oddity& oddity : shooter.consistency.oddities) {
    if (key_measure_at(oddity.measure))
      context.say("Stands out: {}, with {}", shooter.throws[oddity.position]->source,
                  oddity_text(oddity));
  }
}

void say_saved(Context& context, const Throws& all) {
  const Path sheet = all.options.save / kOutcomesSheet;
  if (all.throws.empty()) {
    context.say("No throw was found, so nothing was saved in {}.", all.options.save);
  } else if (std::ranges::all_of(
                 all.throws, [](const FoundThrow& found) { return found.result.has_value(); })) {
    context.say("Wrote {}. What you correct in its column 'result' is kept.", sheet);
  } else {
    context.say("Wrote {}. Put made or missed where its column 'result' is empty.", sheet);
  }
}

ExitCode run(const ThrowsArgs& args, Context& context) {
  ThrowsOptions options = args.options;
  options.ball = !args.no_ball;
  options.fingers = !args.no_fingers;
  const Throws all = find_throws(
      args.inputs, options,
      [&](const Path& file, std::span<const FoundThrow> throws, const std::string& nothing) {
        if (throws.empty()) context.say("{}: {}", file, nothing);
        for (const FoundThrow& found : throws) say_throw(context, found);
      });
  context.skip_all(all.skipped);
  write_report(all);
  context.emit(throws_json(all));
  for (const ThrowSeries& shooter : shooters_of(all.throws)) {
    if (shooter.throws.size() > 1) say_shooter(context, shooter);
  }
  if (!options.save.empty()) say_saved(context, all);
  if (!options.report.empty()) context.say("Wrote {}", options.report);
  return context.outcome();
}

}  // namespace

Command throws_command() {
  return make_command<ThrowsArgs>(
      "throws", "Find the shots of a practice, with their outcomes and the shooter's form", declare,
      run);
}

}  // namespace facespan::cli
