#include "facespan/cli/parser.h"

#include <CLI/CLI.hpp>
#include <optional>
#include <vector>

#include "facespan/cli/recipe.h"
#include "facespan/core/address.h"
#include "facespan/core/error.h"
#include "facespan/core/files.h"
#include "facespan/core/installation.h"
#include "facespan/core/text.h"

namespace facespan::cli {
namespace {

std::string typed_line = "facespan";

// The innermost command that the user named.
const CLI::App& named_command(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : named_command(*app.get_subcommands().front());
}

Vocabulary vocabulary_of(const CLI::App& command) {
  Vocabulary words;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    words.subcommands.push_back(subcommand->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) words.options.push_back(option->get_name());
  }
  return words;
}

std::vector<std::string> known_words(const CLI::App& command) {
  auto [names, words, options] = vocabulary_of(command);
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

void add_vocabularies(const CLI::App& command, const std::vector<std::string>& names,
                      std::vector<Vocabulary>& all) {
  all.emplace_back(vocabulary_of(command)).command = names;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    std::vector<std::string> longer = names;
    longer.push_back(subcommand->get_name());
    add_vocabularies(*subcommand, longer, all);
  }
}

std::string failure_message(const CLI::App* app, const CLI::Error& error) {
  const CLI::App& command = named_command(*app);
  const std::vector<std::string> extras = command.remaining();
  const std::string cause = extras.empty()
                                ? error.what()
                                : fmt::format("'{}' was not expected{}", extras.front(),
                                              did_you_mean(extras.front(), known_words(command)));
  return fmt::format("facespan: {}\nRun with --help for more.\n",
                     printable(without_secrets(cause)));
}

void follow_recipe(CLI::App& command, const Path& file) {
  for (const RecipeSetting& setting : read_recipe(file)) {
    const std::string name = "--" + setting.option;
    CLI::Option* option = command.get_option_no_throw(name);
    if (!option) {
      throw InputError("{}, line {}: {} has no option '{}'{}", file, setting.line,
                       command.get_name(), name, did_you_mean(name, known_words(command)));
    }
    if (option->count() > 0) continue;
    try {
      option->add_result(setting.values)->run_callback();
    } catch (const CLI::ParseError& error) {
      throw InputError("{}, line {}: {}", file, setting.line, error.what());
    }
  }
}

}  // namespace

template <class T>
void Parser::positional(const std::string& name, T& value, const std::string& help, bool required) {
  app_->add_option(name, value, help)->required(required)->type_name("");
}

template <class T>
void Parser::option(const std::string& names, const std::string& placeholder, T& value,
                    const std::string& help) {
  CLI::Option* added = app_->add_option(names, value, help)->type_name(placeholder);
  added->allow_extra_args(false);
  if (value != T{}) added->capture_default_str();
}

void Parser::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Parser::notice(const std::string& name, bool& given) {
  app_->get_option(name)->each([&given](const std::string&) { given = true; });
}

void Parser::recipe(Path& file) {
  option("--recipe", "FILE", file, "Take the options that are not given here from a TOML file");
  app_->callback([app = app_, &file] {
    try {
      if (!file.empty()) follow_recipe(*app, file);
    } catch (const InputError& error) {
      throw CLI::ValidationError(error.what());
    }
  });
}

void Parser::example(const std::string& line) {
  const std::string before = app_->get_footer();
  app_->footer(fmt::format("{}\n  {}", before.empty() ? "Example:" : before, line));
}

Parser Parser::subcommand(const std::string& name, const std::string& summary) {
  return Parser(*app_->add_subcommand(name, summary)->footer(""));
}

bool Parser::chosen() const { return app_->parsed() && app_->get_subcommands().empty(); }

std::vector<Vocabulary> Parser::vocabularies() const {
  const CLI::App* program = app_;
  while (program->get_parent() != nullptr) program = program->get_parent();
  std::vector<Vocabulary> all;
  add_vocabularies(*program, {}, all);
  return all;
}

const std::string& command_line() { return typed_line; }

int parse_and_run(std::span<char*> arguments, const std::function<void(Parser&)>& declare,
                  const std::function<int()>& run) {
  for (const char* argument : arguments.subspan(1)) typed_line += " " + shell_word(argument);
  CLI::App app("Learns faces from labelled photos and names them in new ones.", "facespan");
  app.set_version_flag("--version", fmt::format("facespan {}", version()));
  app.require_subcommand(0, 1);
  app.failure_message(failure_message);
  app.get_formatter()->enable_footer_formatting(false);
  Parser parser(app);
  parser.example("facespan demo");
  declare(parser);
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!parser.chosen()) return run();
  fmt::print(stderr, "{}", app.help());
  return 2;
}

using Text = const std::string&;
template void Parser::positional(Text, std::string&, Text, bool);
template void Parser::positional(Text, std::vector<std::string>&, Text, bool);
template void Parser::positional(Text, std::int64_t&, Text, bool);
template void Parser::positional(Text, std::vector<std::int64_t>&, Text, bool);
template void Parser::positional(Text, Path&, Text, bool);
template void Parser::positional(Text, std::vector<Path>&, Text, bool);
template void Parser::option(Text, Text, std::string&, Text);
template void Parser::option(Text, Text, std::vector<std::string>&, Text);
template void Parser::option(Text, Text, std::vector<std::int64_t>&, Text);
template void Parser::option(Text, Text, Path&, Text);
template void Parser::option(Text, Text, int&, Text);
template void Parser::option(Text, Text, std::int64_t&, Text);
template void Parser::option(Text, Text, std::uint64_t&, Text);
template void Parser::option(Text, Text, double&, Text);
template void Parser::option(Text, Text, std::optional<int>&, Text);
template void Parser::option(Text, Text, std::optional<double>&, Text);

}  // namespace facespan::cli
