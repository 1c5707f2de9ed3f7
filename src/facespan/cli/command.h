#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "facespan/cli/arguments.h"
#include "facespan/cli/context.h"
#include "facespan/cli/parser.h"

namespace facespan::cli {

struct Command {
  std::string name;
  std::string summary;
  std::function<void(Parser&)> declare;
  std::function<ExitCode(Context&)> run;
  std::vector<Command> subcommands;
};

template <class Args>
Command make_command(const char* name, const char* summary, void (*declare)(Parser&, Args&),
                     ExitCode (*run)(const Args&, Context&)) {
  const auto args = std::make_shared<Args>();
  return {.name = name,
          .summary = summary,
          .declare = [=](Parser& parser) { declare(parser, *args); },
          .run = [=](Context& context) { return run(*args, context); }};
}

// Each is defined in the file of its name, and listed in program.cc.
Command demo_command();
Command detect_command();
Command embed_command();
Command verify_command();
Command compare_command();
Command enroll_command();
Command expression_command();
Command identify_command();
Command scan_command();
Command folders_command();
Command adjust_command();
Command find_command();
Command cluster_command();
Command reembed_command();
Command serve_command();
Command pose_command();
Command actions_command();
Command throws_command();
Command people_command();
Command forget_command();
Command visits_command();
Command backup_command();
Command models_command();
Command inspect_command();
Command evaluate_command();
Command train_command();
Command predict_command();
Command stages_command();
Command completion_command();

}  // namespace facespan::cli
