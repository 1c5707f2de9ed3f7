#include "facespan/report/charts/chart_list.h"

#include <fmt/ranges.h>

#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include "facespan/report/measures.h"

namespace facespan {
namespace {

constexpr long kLongestName = 64;

std::vector<std::string> stages_in(std::string title) {
  if (const std::size_t at = title.find(", tuned by"); at != std::string::npos) title[at] = '|';
  std::vector<std::string> stages;
  std::istringstream stream(title);
  for (std::string stage; std::getline(stream >> std::ws, stage, '|');)
    stages.push_back(stage.substr(0, stage.find_last_not_of(' ') + 1));
  return stages;
}

std::string without_options(const std::string& stage) { return stage.substr(0, stage.find('(')); }

}  // namespace

ChartList::ChartList(const Json& whole, bool of_people)
    : document(whole),
      results(whole["results"]),
      headline(whole["headline"]),
      of_people_(of_people) {
  for (const Json& result : results) names_.push_back(result["title"]);
  names_ = short_names(names_);
  for (int i = 0; count() > 1 && i < count(); ++i)
    names_[i] = fmt::format("{}. {}", i + 1, names_[i]);
}

void ChartList::add(Chart chart, std::optional<int> result) {
  if (chart.series.empty() && !chart.heatmap) return;
  if (result && count() > 1) {
    chart.result = result;
    chart.subject = name(*result);
  }
  chart.fit_axes();
  charts_.push_back(std::move(chart));
}

std::string ChartList::mention(int result) const {
  return count() > 1 ? fmt::format("pipeline {}", result + 1) : "the pipeline";
}

std::string ChartList::words(std::string text) const { return worded(std::move(text), of_people_); }

const Json& field_in(const Json& object, std::string_view name) {
  static const Json kNone;
  return object.contains(name) ? object[name] : kNone;
}

Numbers numbers_in(const Json& list) {
  Numbers numbers;
  for (const Json& item : list) numbers.push_back(item.is_null() ? NAN : item.get<double>());
  return numbers;
}

Numbers counting(std::size_t count, double first) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

std::vector<std::string> short_names(const std::vector<std::string>& titles) {
  std::map<std::string, std::size_t> users;                 // Of each stage.
  std::map<std::string, std::set<std::string>> variations;  // Of each stage's name.
  for (const std::string& title : titles) {
    const std::vector<std::string> stages = stages_in(title);
    for (const std::string& stage : std::set(stages.begin(), stages.end())) {
      ++users[stage];
      variations[without_options(stage)].insert(stage);
    }
  }
  std::vector<std::string> names;
  for (const std::string& title : titles) {
    std::vector<std::string> own = stages_in(title);
    std::erase_if(own, [&](const std::string& stage) { return users[stage] == titles.size(); });
    if (fmt::formatted_size("{}", fmt::join(own, " | ")) > kLongestName) {
      for (std::string& stage : own) {
        if (variations[without_options(stage)].size() == 1) stage = without_options(stage);
      }
    }
    names.push_back(
        shortened(own.empty() ? title : fmt::to_string(fmt::join(own, " | ")), kLongestName));
  }
  return names;
}

ChartAxis measure_axis(const std::string& measure) {
  const MeasureText& text = measure_text(measure);
  return {capitalized(std::string(text.label)),
          text.is_percent ? AxisScale::kShare : AxisScale::kNumber};
}

ChartAxis names_axis(std::vector<std::string> names, std::string title) {
  return {.title = std::move(title), .scale = AxisScale::kNames, .names = std::move(names)};
}

ChartSeries line_series(std::string name, Numbers x, Numbers y, std::size_t position) {
  return {.name = std::move(name),
          .x = std::move(x),
          .y = std::move(y),
          .color = color_of(position),
          .dashed = position >= 10};
}

void add_interval(ChartSeries& series, const Json& interval) {
  series.low.push_back(interval.is_null() ? NAN : interval[0].get<double>());
  series.high.push_back(interval.is_null() ? NAN : interval[1].get<double>());
}

void settle_bands(Chart& chart) {
  constexpr int kMostBands = 6;
  const auto has_band = [](const ChartSeries& series) { return !series.low.empty(); };
  if (std::ranges::count_if(chart.series, has_band) <= kMostBands) {
    chart.caption += " A band spans the 95 % confidence interval at each point.";
    return;
  }
  for (ChartSeries& series : chart.series) series.low = series.high = {};
}

}  // namespace facespan
