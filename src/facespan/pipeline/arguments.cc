#include "facespan/pipeline/arguments.h"

#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

// "3" or "(3, 4)", as the syntax tidies them.
std::vector<double> numbers_in(std::string_view text) {
  if (text.starts_with('(')) text = text.substr(1, text.size() - 2);
  std::vector<double> numbers;
  for (const auto part : std::views::split(text, std::string_view(", "))) {
    numbers.push_back(to_number({part.begin(), part.end()}));
  }
  return numbers;
}

}  // namespace

std::optional<std::vector<double>> Arguments::read_numbers(const std::string& name,
                                                           const std::vector<double>& preset,
                                                           Limits limits, bool whole, int most,
                                                           const std::string& help) {
  const auto allowed = [&](double number) {
    return number >= limits.lowest && number <= limits.highest &&
           (!whole || number == std::floor(number));
  };
  const std::string takes = fmt::format("{:.7g} to {:.7g}", limits.lowest, limits.highest);
  std::string shown = fmt::format("{:g}", fmt::join(preset, ", "));
  if (preset.size() > 1) shown = fmt::format("({})", shown);
  declared_.push_back({name, takes, std::ranges::all_of(preset, allowed) ? shown : "", help});

  const Argument* given = call_.find(name);
  if (given == nullptr) return std::nullopt;
  std::vector<double> numbers = numbers_in(given->values.front());
  if (std::ssize(numbers) > most || !std::ranges::all_of(numbers, allowed)) {
    throw InputError("{} takes a {}number from {}{}, not {}", name, whole ? "whole " : "", takes,
                     most > 1 ? fmt::format(", or up to {} in round brackets", most) : "",
                     given->values.front());
  }
  return numbers;
}

std::string Arguments::name(const std::string& option, const std::string& help) {
  declared_.push_back({option, "a name", "", help});
  const Argument* given = call_.find(option);
  return given == nullptr ? "" : given->values.front();
}

std::optional<std::size_t> Arguments::read_word(const std::string& name,
                                                const std::vector<std::string>& words,
                                                const std::string& preset,
                                                const std::string& help) {
  const std::string takes = fmt::format("{}", fmt::join(words, ", "));
  declared_.push_back({name, takes, preset, help});

  const Argument* given = call_.find(name);
  if (given == nullptr) return std::nullopt;
  const std::string& word = given->values.front();
  const auto found = std::ranges::find(words, fold_case(word));
  if (found == words.end()) {
    throw InputError("{} takes one of {}, not '{}'{}", name, takes, word,
                     did_you_mean(word, words));
  }
  return found - words.begin();
}

}  // namespace facespan
