#include <ranges>

#include "facespan/cli/command.h"
#include "facespan/core/error.h"

namespace facespan::cli {
namespace {

struct CompletionArgs {
  std::string shell;
  std::optional<Parser> parser;
};

void declare(Parser& parser, CompletionArgs& args) {
  args.parser = parser;
  parser.positional("SHELL", args.shell, "bash, zsh or fish");
  parser.example(R"-(eval "$(facespan completion bash)")-");
  parser.example("facespan completion fish | source");
}

// Where no word of ours fits, the shell goes on to the names of files.
void say_for_bash(Context& context, const std::vector<Vocabulary>& vocabularies) {
  context.say("_facespan() {{");
  context.say(R"-(  local word=${{COMP_WORDS[COMP_CWORD]}} commands options)-");
  context.say(R"-(  case "${{COMP_WORDS[*]:1:$((COMP_CWORD - 1))}} " in)-");
  for (const auto& [command, subcommands, options] : vocabularies | std::views::reverse) {
    context.say("    '{} ') commands='{}' options='{}' ;;", fmt::join(command, " "),
                fmt::join(subcommands, " "), fmt::join(options, " "));
    if (command.empty()) continue;
    context.say("    '{} '*) options='{}' ;;", fmt::join(command, " "), fmt::join(options, " "));
  }
  context.say("  esac");
  context.say("  [[ $word == -* ]] && commands=$options");
  context.say(R"-(  COMPREPLY=($(compgen -W "$commands" -- "$word")))-");
  context.say("}}");
  context.say("complete -o default -F _facespan facespan");
}

void say_for_fish(Context& context, const std::vector<Vocabulary>& vocabularies) {
  for (const auto& [command, subcommands, options] : vocabularies) {
    std::string line = "complete -c facespan";
    if (command.empty()) line += " -n __fish_use_subcommand";
    for (const std::string& name : command)
      line += " -n '__fish_seen_subcommand_from " + name + "'";
    for (const std::string& option : options) context.say("{} -l {}", line, option.substr(2));
    if (subcommands.empty()) continue;
    context.say("{0} -n 'not __fish_seen_subcommand_from {1}' -f -a '{1}'", line,
                fmt::join(subcommands, " "));
  }
}

ExitCode run(const CompletionArgs& args, Context& context) {
  if (context.json()) throw InputError("a shell's script has no form as JSON; leave out --json");
  if (args.shell == "fish") {
    say_for_fish(context, args.parser->vocabularies());
  } else if (args.shell == "bash" || args.shell == "zsh") {
    if (args.shell == "zsh") context.say("autoload -U +X bashcompinit && bashcompinit");
    say_for_bash(context, args.parser->vocabularies());
  } else {
    throw InputError("there is completion for bash, zsh and fish, not for '{}'", args.shell);
  }
  return ExitCode::kDone;
}

}  // namespace

Command completion_command() {
  return make_command<CompletionArgs>(
      "completion", "Print the script with which a shell completes commands and options", declare,
      run);
}

}  // namespace facespan::cli
