#include "facespan/core/advice.h"

#include "facespan/core/error.h"

namespace facespan {
namespace {

Spelling current_spelling{[](std::string_view name, std::string_view value) {
                            return fmt::format("`{}{}{}`", name, value.empty() ? "" : "=", value);
                          },
                          [](std::string_view name) { return fmt::format("`{}`", name); }};

}  // namespace

void set_spelling(Spelling spelling) { current_spelling = spelling; }

std::string option_text(std::string_view name, std::string_view value) {
  return current_spelling.option(name, value);
}

std::string task_text(std::string_view name) { return current_spelling.task(name); }

void refuse_given(GivenOptions options, std::string_view reason) {
  for (const auto& [name, is_given] : options) {
    if (is_given) throw InputError("{} {}", option_text(name), reason);
  }
}

}  // namespace facespan
