#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace facespan {

// A message that tells users what to do names options and tasks, and each front end has its own way
// to write those. By default they stand as in C++ and Python: `per_class`, `task=verify`.
struct Spelling {
  std::string (*option)(std::string_view name, std::string_view value);
  std::string (*task)(std::string_view name);
};

// For the start of a program, before other threads use the library.
void set_spelling(Spelling spelling);

std::string option_text(std::string_view name, std::string_view value = {});
std::string task_text(std::string_view name);

// Each option by its name, and whether it was given.
using GivenOptions = std::initializer_list<std::pair<std::string_view, bool>>;

// For options that would have no effect. Throws InputError for the first that was given, with the
// words that follow its name: "goes with a model of actions".
void refuse_given(GivenOptions options, std::string_view reason);

}  // namespace facespan
