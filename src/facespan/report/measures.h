#pragma once

// An evaluation's figures in words, alike for the terminal and the page.

#include <span>
#include <string>
#include <string_view>

#include "facespan/evaluate/evaluation.h"

namespace facespan {

struct MeasureText {
  std::string_view name;
  std::string_view label;
  std::string_view meaning;
  bool is_percent = true;
};

// In the order in which tables show them.
std::span<const MeasureText> measure_texts();
const MeasureText& measure_text(std::string_view name);

// "88.5 %" or "0.1177".
std::string format_measure(std::string_view name, double value);

// A few plain sentences that say which pipeline did best, how well, and how sure that is.
std::string answer_of(const Evaluation& evaluation);

}  // namespace facespan
