#include "facespan/cli/program.h"

#include <cstring>
#include <exception>
#include <iostream>

#include "facespan/cli/command.h"
#include "facespan/core/address.h"
#include "facespan/core/advice.h"

namespace facespan::cli {
namespace {

std::vector<Command> all_commands() {
  return {
      // Naming faces
      demo_command(),
      detect_command(),
      verify_command(),
      enroll_command(),
      identify_command(),
      embed_command(),
      compare_command(),
      models_command(),
      expression_command(),

  // Collections
#ifdef FACESPAN_WITH_SERVER
      serve_command(),
#endif
      scan_command(),
      folders_command(),
      adjust_command(),
      find_command(),
      cluster_command(),
      people_command(),
      visits_command(),
      forget_command(),
      backup_command(),
      reembed_command(),
      // Bodies
      pose_command(),
      actions_command(),
      throws_command(),
      // Learning from labelled sets
      inspect_command(),
      evaluate_command(),
      train_command(),
      predict_command(),
      stages_command(),
      // The shell
      completion_command(),
  };
}

std::string flag_text(std::string_view name, std::string_view value) {
  std::string flag = fmt::format("--{}", name);
  std::ranges::replace(flag, '_', '-');
  return value.empty() ? flag : fmt::format("{} {}", flag, value);
}

std::string command_text(std::string_view name) { return fmt::format("'facespan {}'", name); }

using Declared = std::vector<std::pair<Parser, const Command*>>;

void declare(const std::vector<Command>& commands, Parser& parent, Context& context,
             Declared& declared) {
  for (const Command& command : commands) {
    Parser parser = parent.subcommand(command.name, command.summary);
    command.declare(parser);
    context.declare(parser);
    declared.emplace_back(parser, &command);
    declare(command.subcommands, parser, context, declared);
  }
}

ExitCode run_chosen(const Declared& declared, Context& context) {
  try {
    context.apply();
    const auto chosen =
        std::ranges::find_if(declared, &Parser::chosen, &Declared::value_type::first);
    return chosen->second->run(context);
  } catch (const std::exception& error) {
    context.fail(without_secrets(error.what()));
    return ExitCode::kWrongInput;
  }
}

}  // namespace

int run_program(std::span<char*> arguments, const Connect& connect) {
  set_spelling({flag_text, command_text});
  const std::vector<Command> commands = all_commands();
  Context context(connect);
  Declared declared;
  const int code = parse_and_run(
      arguments, [&](Parser& parser) { declare(commands, parser, context, declared); },
      [&] { return static_cast<int>(run_chosen(declared, context)); });
  // The help and long documents go through the stream, which only remembers that it failed.
  if (std::cout.flush() || code == static_cast<int>(ExitCode::kWrongInput)) return code;
  context.fail(fmt::format("cannot write the output: {}", std::strerror(errno)));
  return static_cast<int>(ExitCode::kWrongInput);
}

}  // namespace facespan::cli

// What main() calls once it has loaded this.
extern "C" int facespan_main(int count, char** values) {
  return facespan::cli::run_program(std::span(values, count));
}
