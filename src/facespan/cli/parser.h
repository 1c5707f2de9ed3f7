#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace facespan::cli {

// What may follow the names of a command.
struct Vocabulary {
  std::vector<std::string> command;  // As {"people", "merge"}; empty for the program itself.
  std::vector<std::string> subcommands;
  std::vector<std::string> options;
};

// Declares a command's arguments. It keeps CLI11, which is slow to compile, in one file; the value
// types that it takes are listed at the end of that file.
class Parser {
 public:
  explicit Parser(CLI::App& app) : app_(&app) {}

  // A vector takes one or more.
  template <class T>
  void positional(const std::string& name, T& value, const std::string& help, bool required = true);

  // `names` is as "-p,--pipeline", and `placeholder` as "DIR". Help shows the value's present
  // content as the default. A vector takes one item each time that the option is given.
  template <class T>
  void option(const std::string& names, const std::string& placeholder, T& value,
              const std::string& help);

  void flag(const std::string& names, bool& value, const std::string& help);

  // Sets `given` if an option that is declared already is given, even with its default.
  void notice(const std::string& name, bool& given);

  // Takes --recipe FILE, whose settings stand in for the options that the command line lacks.
  void recipe(std::filesystem::path& file);

  // Shown at the end of the help.
  void example(const std::string& line);

  Parser subcommand(const std::string& name, const std::string& summary);

  // Whether the user named this command and none of its subcommands.
  bool chosen() const;

  // Of the whole program: each command before its subcommands.
  std::vector<Vocabulary> vocabularies() const;

 private:
  CLI::App* app_;
};

// The arguments that parse_and_run() was given, as they could be typed again.
const std::string& command_line();

// Calls `declare` on the program's parser, reads the arguments and returns what `run` returns. If
// they ask for help or are wrong, it prints that instead and returns 0 or 2.
int parse_and_run(std::span<char*> arguments, const std::function<void(Parser&)>& declare,
                  const std::function<int()>& run);

}  // namespace facespan::cli
