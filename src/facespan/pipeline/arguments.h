#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "facespan/pipeline/syntax.h"

namespace facespan {

struct OptionHelp {
  std::string name;
  std::string takes;   // "1 to 100", "linear, rbf".
  std::string preset;  // Empty if it has none, or it depends on the data.
  std::string help;
};

// Reads one stage's arguments into its options. Each call also declares an option, so one line of a
// stage gives the option's parsing, its limits and its help. Options may be given without their
// names in the order of these calls. A variable keeps its value if the argument was not given;
// a wrong argument throws InputError.
class Arguments {
 public:
  struct Limits {
    double lowest;
    double highest;
  };

  template <class T>
  using Words = std::vector<std::pair<std::string, T>>;

  explicit Arguments(Call call) : call_(std::move(call)) {}

  // A preset that is outside the limits stands for "not given", and help does not show it.
  template <class T>
  void number(const std::string& name, T& value, Limits limits, const std::string& help) {
    const auto preset = static_cast<double>(value);
    const auto given = read_numbers(name, {preset}, limits, std::is_integral_v<T>, 1, help);
    value = static_cast<T>(given.value_or(std::vector{preset}).front());
  }

  template <class T>
  void number(const std::string& name, std::optional<T>& value, Limits limits,
              const std::string& help) {
    const auto given = read_numbers(name, {}, limits, std::is_integral_v<T>, 1, help);
    if (given) value = static_cast<T>(given->front());
  }

  // One number, or up to `most` in round brackets.
  template <class T>
  void numbers(const std::string& name, std::vector<T>& values, Limits limits, int most,
               const std::string& help) {
    const auto given = read_numbers(name, {values.begin(), values.end()}, limits,
                                    std::is_integral_v<T>, most, help);
    if (given) values.assign(given->begin(), given->end());
  }

  template <class T>
  void word(const std::string& name, T& value, const Words<std::type_identity_t<T>>& words,
            const std::string& help) {
    std::vector<std::string> names;
    std::string preset;
    for (const auto& [word, meaning] : words) {
      names.push_back(word);
      if (preset.empty() && meaning == value) preset = word;
    }
    if (const auto given = read_word(name, names, preset, help)) value = words[*given].second;
  }

  void flag(const std::string& name, bool& value, const std::string& help) {
    word(name, value, {{"true", true}, {"false", false}}, help);
  }

  // The name of something outside the pipeline; empty if it was not given.
  std::string name(const std::string& option, const std::string& help);

  bool has(const std::string& name) const { return call_.find(name) != nullptr; }

  const std::vector<OptionHelp>& declared() const { return declared_; }

 private:
  std::optional<std::vector<double>> read_numbers(const std::string& name,
                                                  const std::vector<double>& preset, Limits limits,
                                                  bool whole, int most, const std::string& help);
  std::optional<std::size_t> read_word(const std::string& name,
                                       const std::vector<std::string>& words,
                                       const std::string& preset, const std::string& help);

  Call call_;
  std::vector<OptionHelp> declared_;
};

}  // namespace facespan
