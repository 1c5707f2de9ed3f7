#include "facespan/evaluate/sweep.h"

#include <fmt/ranges.h>

#include "facespan/core/advice.h"
#include "facespan/evaluate/auto.h"

namespace facespan {
namespace {

// "kernel=rbf" for each open option of one of Pipeline::settings().
std::vector<std::string> values_in(const std::vector<OpenOption>& options, std::size_t setting) {
  std::vector<std::string> values(options.size());
  for (std::size_t i = options.size(); i-- > 0; setting /= options[i].values.size()) {
    values[i] = fmt::format("{}={}", options[i].name,
                            options[i].values[setting % options[i].values.size()]);
  }
  return values;
}

// The option that a chart runs along: numbers before words, and then the longest list.
Index main_option(const std::vector<OpenOption>& options) {
  const auto rank = [](const OpenOption& option) {
    return std::pair(!std::isnan(to_number(option.values.front())), option.values.size());
  };
  return std::ranges::max_element(options, {}, rank) - options.begin();
}

}  // namespace

std::vector<Sweep> expand_lists(std::vector<std::string>& pipelines) {
  std::vector<Sweep> sweeps;
  const bool is_alone = pipelines.size() == 1;
  for (const std::string& titled : std::exchange(pipelines, {})) {
    const auto [title, text] = split_title(titled);
    const PipelineOrAuto pipeline = parse_pipeline_or_auto(text);
    const std::vector<OpenOption> options =
        pipeline ? pipeline->open_options() : std::vector<OpenOption>();
    if (options.empty()) {
      pipelines.push_back(titled);
      continue;
    }
    const Index along = main_option(options);
    const std::vector<Pipeline> settings = pipeline->settings();
    std::map<std::vector<std::string>, std::size_t> curves;  // By the other options' values.
    for (std::size_t i = 0; i < settings.size(); ++i) {
      std::vector<std::string> values = values_in(options, i);
      pipelines.push_back(title.empty() ? settings[i].text()
                                        : fmt::format("{}, {}: {}", title, fmt::join(values, ", "),
                                                      settings[i].text()));
      values.erase(values.begin() + along);
      const auto [curve, is_new] = curves.try_emplace(values, sweeps.size());
      if (is_new) {
        if (!title.empty()) values.insert(values.begin(), title);
        if (title.empty() && (values.empty() || !is_alone)) values.push_back(pipeline->text());
        sweeps.push_back({fmt::to_string(fmt::join(values, ", ")), options[along]});
      }
      sweeps[curve->second].results.push_back(std::ssize(pipelines) - 1);
    }
  }
  refuse_given({{"sweep", sweeps.empty()}},
               "needs a pipeline with a list of values, as in 'pca(components=[5, 10, 20]) | knn'");
  return sweeps;
}

}  // namespace facespan
