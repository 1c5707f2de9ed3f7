#pragma once

// The pipeline language as text and as a tree. It knows no stage by name.

#include <string>
#include <string_view>
#include <vector>

namespace facespan {

// How many settings the lists and ranges of one pipeline may multiply to.
constexpr int kMaxSettings = 2000;

struct Argument {
  std::string name;
  bool positional = false;          // Written without its name.
  std::string text;                 // As written, tidied: "3", "[1, 3]", "log(1, 100, 3)".
  std::vector<std::string> values;  // What that comes to. More than one is a choice to tune.
};

struct Call;
using Chain = std::vector<Call>;

// One stage with its arguments, or a join of two or more branches.
struct Call {
  std::string name;
  std::vector<Argument> arguments;
  std::vector<Chain> branches;

  const Argument* find(std::string_view argument) const;  // Null if it was not given.
};

// Throws InputError, pointing at the place.
Chain parse_chain(std::string_view text);

std::string to_text(const Call& call);
std::string to_text(const Chain& chain);

// NaN unless all of `text` is a finite number.
double to_number(std::string_view text);

}  // namespace facespan
