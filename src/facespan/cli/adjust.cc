#include "facespan/cli/command.h"
#include "facespan/core/text.h"

namespace facespan::cli {
namespace {

struct AdjustArgs {
  AdjustOptions options;
  std::string date;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, AdjustArgs& args) {
  parser.positional("PATH", args.options.paths, "Scanned photos or folders");
  parser.option("--date", "DATE", args.date,
                "When they were taken, as 1985, 1985-06 or 1985-06-01; 'own' takes that back");
  parser.option("--turn", "DEGREES", args.options.turn,
                "Show them turned clockwise, in the app and in albums");
  parser.flag("--only-undated", args.options.only_undated, "Leave those that have a date");
  declare_gallery(parser, args.gallery);
  parser.example("facespan adjust scans/wedding --date 1985-06");
}

ExitCode run(const AdjustArgs& args, Context& context) {
  AdjustOptions options = args.options;
  if (!args.date.empty()) options.date = fold_case(args.date) == "own" ? "" : args.date;
  const Index changed = recognizer_of(args.gallery).adjust(options);
  context.emit({{"changed", changed}});
  context.say("Changed {} in the gallery. The files stay as they are.", counted(changed, "photo"));
  return ExitCode::kDone;
}

}  // namespace

Command adjust_command() {
  return make_command<AdjustArgs>(
      "adjust", "Date or turn scanned photos, without changing their files", declare, run);
}

}  // namespace facespan::cli
