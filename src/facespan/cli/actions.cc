#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/report/actions_output.h"

namespace facespan::cli {
namespace {

struct ActionsArgs {
  Path video;
  ActionsOptions options;
};

void declare(Parser& parser, ActionsArgs& args) {
  parser.positional("VIDEO", args.video, "A video of basketball");
  declare_naming(parser, args.options.naming);
  parser.option("--report", "FILE", args.options.report,
                "Write a page for the coach, with a picture of each stretch");
  parser.option("--annotate", "DIR", args.options.annotate,
                "Save a copy with each player's action, the ball and the rim");
  declare_court(parser, args.options.hoop, args.options.speed);
  parser.example("facespan actions practice.mp4 --report actions.html");
  parser.example("facespan actions game.mp4 --at 0:02,640,400 --person Ada --annotate drawn");
}

void say_player(Context& context, const PlayerActions& player) {
  context.say("{}: {}", player.person.title(), counts_text(player));
  for (const Stretch& stretch : player.activity.timeline) {
    const FoundThrow* found = player.throw_in(stretch);
    context.say("  {}  {}{}", span_text(stretch.span), stretch.text(),
                found ? ": " + shot_text(*found) : "");
  }
  std::vector<std::string> parts;
  for (const Deed deed : kDeeds) {
    if (const double seconds = player.activity.seconds_of(deed); seconds > 0)
      parts.push_back(fmt::format("{} {:.1f} s", name_of(deed), seconds));
  }
  context.say("  In all: {}; running {:.1f} s", fmt::join(parts, ", "),
              player.activity.seconds_running());
}

ExitCode run(const ActionsArgs& args, Context& context) {
  const Actions all = find_actions(args.video, args.options);
  context.skip_all(all.skipped);
  write_report(all);
  context.emit(actions_json(all));
  if (all.people.empty()) context.say("{}: {}", all.path, all.nobody);
  for (const PlayerActions& player : all.people) say_player(context, player);
  if (!args.options.report.empty()) context.say("Wrote {}", args.options.report);
  return context.outcome();
}

}  // namespace

Command actions_command() {
  return make_command<ActionsArgs>(
      "actions", "Say when each player shoots, dribbles, holds, passes, defends or runs", declare,
      run);
}

}  // namespace facespan::cli
