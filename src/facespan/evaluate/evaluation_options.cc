#include "facespan/evaluate/evaluation_options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

constexpr int kLeastPermutations = 20;
constexpr int kMostPermutations = 100'000;

int position_among(std::string_view option, const std::string& value,
                   const std::vector<std::string>& known) {
  const auto found = std::ranges::find(known, value);
  if (found == known.end()) {
    throw InputError("{} is one of {}, not '{}'{}", option_text(option), fmt::join(known, ", "),
                     value, did_you_mean(value, known));
  }
  return static_cast<int>(found - known.begin());
}

bool is_share(double value) { return value > 0 && value < 1; }

}  // namespace

Task EvaluationOptions::parsed_task() const {
  return static_cast<Task>(position_among("task", task, {"classify", "verify", "complete"}));
}

void EvaluationOptions::validate() const {
  const Task kind = parsed_task();
  if (!split.empty() && !tests_all()) SplitRule::parse(split);
  for (const std::string& tuning : tunings) parse_tuning(tuning);
  position_among("metric", metric, {"accuracy", "balanced_accuracy"});
  parse_half(hide);
  if (!claims.empty()) position_among("claims", claims, {"all", "next"});
  if (strangers != 0 && !is_share(strangers)) {
    throw InputError("{} is a share of the classes, such as 0.25, not {}", option_text("strangers"),
                     strangers);
  }
  if (permutations != 0 &&
      (permutations < kLeastPermutations || permutations > kMostPermutations)) {
    throw InputError("{} is from {} to {}, not {}; with fewer, no p-value can be under 0.05",
                     option_text("permutations"), kLeastPermutations, kMostPermutations,
                     permutations);
  }
  if (!is_share(pair_rate())) {
    throw InputError("{} is a share, such as 0.01, not {}", option_text("false_accept_rate"),
                     pair_rate());
  }
  if (!std::isfinite(threshold.value_or(0)))
    throw InputError("{} is not a number", option_text("threshold"));

  const EvaluationOptions usual;
  const auto only_for = [&](Task wanted, std::string_view name, GivenOptions options) {
    if (kind != wanted) refuse_given(options, "goes with " + option_text("task", name));
  };
  only_for(Task::kClassify, "classify",
           {{"strangers", strangers != 0}, {"permutations", permutations != 0}});
  if (sweep) {
    refuse_given({{"tune", !tunings.empty()}, {"permutations", permutations != 0}},
                 fmt::format("does not go with {}, which chooses nothing", option_text("sweep")));
  }
  only_for(Task::kVerify, "verify",
           {{"claims", !claims.empty()}, {"threshold", threshold.has_value()}});
  if (tests_all() && kind != Task::kVerify) {
    throw InputError("{} trains on nothing, so it goes with {}", option_text("split", split),
                     option_text("task", "verify"));
  }
  if (tests_all()) {
    refuse_given({{"claims", !claims.empty()},
                  {"repeats", repeats != 1},
                  {"tune", !tunings.empty()},
                  {"metric", metric != usual.metric},
                  {"learning_curve", learning_curve}},
                 "needs training samples, but here every sample is compared with every other");
  }
  only_for(Task::kComplete, "complete", {{"hide", hide != usual.hide}});
  if (kind == Task::kComplete) {
    refuse_given(
        {{"metric", metric != usual.metric}, {"false_accept_rate", false_accept_rate.has_value()}},
        "has no meaning for completed pictures");
  }
}

TitledText split_title(const std::string& text) {
  const std::size_t colon = text.rfind(':');  // A pipeline has none.
  if (colon == std::string::npos) return {"", text};
  return {clean_name(text.substr(0, colon)),
          text.substr(std::min(text.find_first_not_of(" \t\r\n", colon + 1), text.size()))};
}

TuningOptions parse_tuning(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t times = text.find('x');
  TuningOptions options{.rule = SplitRule::parse(text.substr(0, times))};
  if (times == std::string_view::npos) return options;
  const auto [end, error] = std::from_chars(text.begin() + times + 1, text.end(), options.repeats);
  if (error != std::errc() || end != text.end() || options.repeats < 1) {
    throw InputError("the tuning '{}' needs a number of draws after its x, as in per-class:2x4",
                     text);
  }
  return options;
}

}  // namespace facespan
