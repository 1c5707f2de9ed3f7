#include <cstdlib>

#include "facespan/cli/command.h"
#include "facespan/cli/evaluation_table.h"
#include "facespan/core/text.h"
#include "facespan/face/match/demo_faces.h"
#include "facespan/report/evaluated_json.h"
#include "facespan/report/html_report.h"

namespace facespan::cli {
namespace {

namespace fs = std::filesystem;

void declare(Parser& parser, DemoOptions& args) {
  parser.option("--out", "DIR", args.out, "Where to write the results");
  parser.flag("--builtin", args.builtin, "Use no network");
  parser.example("facespan demo");
}

// How to call this very program, with the networks that it has just used.
std::string program_call(bool builtin) {
  const char* folder = std::getenv("FACESPAN_MODELS");
  std::string program = shell_word(fs::canonical("/proc/self/exe"));
  if (builtin || !folder || *folder == '\0') return program;
  return fmt::format("FACESPAN_MODELS={} {}", shell_word(fs::absolute(folder)), program);
}

ExitCode run(const DemoOptions& args, Context& context) {
  const Demo demo = run_demo({args.out, args.builtin, context.seed()});
  write_report(demo.comparison, command_line());
  const bool builtin = demo.encoder == kBuiltin;
  if (builtin && !args.builtin) {
    context.say(
        "The networks could not be downloaded, so the demo went on with --builtin, which is weaker "
        "and suits only posed photos.");
  }
  context.say(
      "Enrolled {} people of the ORL faces (AT&T Laboratories Cambridge), {} photos each, with the "
      "encoder {}.",
      Demo::kKnownPeople, Demo::kEnrolledEach, demo.encoder);
  context.say("  Their {} other photos: {} named rightly ({:.1f} %), {} unknown, {} named wrongly.",
              demo.known_photos, demo.named_rightly, 100.0 * demo.named_rightly / demo.known_photos,
              demo.left_unknown, demo.known_photos - demo.named_rightly - demo.left_unknown);
  context.say("  {} photos of {} strangers: {} unknown, {} named.", demo.stranger_photos,
              kDemoPeople - Demo::kKnownPeople, demo.stranger_photos - demo.strangers_named,
              demo.strangers_named);
  context.say("  Every answer is in {}", demo.picture);
  context.say("");
  context.say("Comparing eigenfaces, Fisherfaces and that encoder on all the people.");
  say_evaluation(context, demo.comparison.study->data(), demo.comparison.evaluation);
  context.say("The report is {}", demo.comparison.report);

  const std::string call = program_call(builtin);
  const std::string flag = builtin ? " --builtin" : "";
  const std::vector<std::string> next{call + " enroll people" + flag,
                                      call + " identify photos --annotate named" + flag};
  context.say("");
  context.say(
      "For your own photos, put each person's in people/NAME/ and new ones in photos/, then:");
  for (const std::string& command : next) context.say("  {}", command);
  Json document = demo_json(demo);
  document["next"] = next;
  context.emit(document);
  return ExitCode::kDone;
}

}  // namespace

Command demo_command() {
  return make_command<DemoOptions>("demo", "Name people in the installed demo faces", declare, run);
}

}  // namespace facespan::cli
