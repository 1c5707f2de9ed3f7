// The results side by side, the data, and where the pipelines go wrong.

#include <map>
#include <set>

#include "facespan/report/charts/chart_list.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

void add_error_bars(ChartList& list) {
  constexpr int kMostBars = 40;
  if (list.headline == "false_match_rate" || list.count() > kMostBars) return;
  const bool inverts = list.headline.ends_with("accuracy");
  const auto error_of = [&](double value) { return inverts ? 1 - value : value; };
  Chart chart{.section = "ranking",
              .title = "Error of each pipeline",
              .caption = "Shorter is better. The interval says how sure the mean is.",
              .x = measure_axis(list.headline),
              .y = names_axis({}),
              .wide = true};
  chart.x.includes = {0};
  chart.y.longest_label = 70;
  if (inverts)
    chart.x.title = fmt::format("Error (100 % less the {})", measure_text(list.headline).label);
  ChartSeries intervals{.name = "95 % confidence interval",
                        .color = kChartInk,
                        .style = ChartSeries::Style::kDots,
                        .marker = ChartSeries::Marker::kTick};
  ChartSeries deviations = intervals;
  deviations.name = "± one standard deviation over the splits";
  deviations.color = color_of(1);
  const bool has_splits = list.results[0]["metrics"][list.headline]["values"].size() > 1;
  const double most = chart.x.is_share() ? 1 : INFINITY;
  const auto add_whisker = [&](ChartSeries& series, double x, double y, double one, double other) {
    series.x.push_back(x);
    series.y.push_back(y);
    add_interval(series,
                 {std::max(std::min(one, other), 0.0), std::min(std::max(one, other), most)});
  };
  const auto add_bar = [&](const std::string& name, const Json& metric, const std::string& color) {
    const double error = error_of(metric["mean"]);
    const auto place = static_cast<double>(chart.y.names.size());
    chart.y.names.push_back(name);
    chart.series.push_back(
        {.x = {error}, .y = {place}, .color = color, .style = ChartSeries::Style::kBars});
    if (!metric.contains("std")) return;
    if (const Json& ends = metric["ci95"]; !ends.is_null())
      add_whisker(intervals, error, place - (has_splits ? 0.15 : 0), error_of(ends[0]),
                  error_of(ends[1]));
    const double deviation = metric["std"];
    add_whisker(deviations, error, place + 0.15, error - deviation, error + deviation);
  };
  double worst = 0;
  for (int i = 0; i < list.count(); ++i) {
    const Json& metric = list.results[i]["metrics"][list.headline];
    add_bar(list.name(i), metric, list.document["best"] == i ? "#5fa3d0" : "#b5d3e7");
    worst = std::max(worst, error_of(metric["mean"]));
  }
  // A baseline far beyond the rest would flatten their bars; the table has it.
  const Json& baseline = list.document["baseline"]["metrics"][list.headline];
  if (error_of(baseline["mean"]) <= 3 * worst)
    add_bar("baseline", {{"mean", baseline["mean"]}}, "#ccd2da");
  chart.series.push_back(intervals);
  if (has_splits) {
    chart.series.push_back(deviations);
    chart.caption += " The standard deviation says how much one split differs from another.";
  }
  chart.height = 90 + 38 * static_cast<int>(chart.y.names.size());
  list.add(std::move(chart));
}

void add_chance(ChartList& list, int best) {
  constexpr int kBins = 20;
  const Json& test = field_in(list.results[best], "permutation");
  if (test.is_null()) return;
  const std::string measure = test["measure"];
  const double reached = list.results[best]["metrics"][measure]["mean"];
  Numbers values = numbers_in(test["by_chance"]);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return;
  const auto [least, most] = std::ranges::minmax(values);
  ChartSeries bins{.y = Numbers(kBins),
                   .color = kChartGray,
                   .style = ChartSeries::Style::kColumns,
                   .width = std::max(most - least, 0.02) / kBins,
                   .low = Numbers(kBins)};
  for (int bin = 0; bin < kBins; ++bin) bins.x.push_back(least + (bin + 0.5) * bins.width);
  for (const double value : values)
    ++bins.y[std::min(static_cast<int>((value - least) / bins.width), kBins - 1)];
  list.add(
      {.section = "chance",
       .title = "What chance alone reaches",
       .caption = fmt::format("The whole evaluation, tuning included, with the labels shuffled {} "
                              "times. The line is {} with the true labels: {}, p = {:.2g}.",
                              test["by_chance"].size(), list.mention(best),
                              format_measure(measure, reached), test["p_value"].get<double>()),
       .x = measure_axis(measure),
       .y = {"Shuffles", AxisScale::kCount},
       .series = {bins},
       .rules = {reached},
       .height = 240,
       .wide = true},
      best);
}

void add_class_sizes(ChartList& list) {
  const Json& samples = list.document["samples"];
  const Json& split = list.document["split"];
  const bool has_identities = samples["has_identities"];
  Chart chart{.section = "data",
              .title = list.words(has_identities ? "Samples per class" : "Samples per group"),
              .x = names_axis(samples["classes"]),
              .y = {list.words("Samples"), AxisScale::kCount},
              .height = 280,
              .wide = true};
  Numbers stacked(chart.x.names.size());
  std::string counts;
  std::size_t position = 0;
  for (const std::string side : {"training", "test", "validation"}) {
    const std::string color = color_of(position++);
    if (split[side] == 0) continue;
    counts += fmt::format("{}{} for {}", counts.empty() ? "" : ", ", split[side].get<int>(), side);
    const Numbers below = stacked;
    std::ranges::transform(below, numbers_in(samples["counts"][side]), stacked.begin(),
                           std::plus());
    chart.series.push_back({.name = capitalized(side),
                            .x = counting(stacked.size(), 0),
                            .y = stacked,
                            .color = color,
                            .style = ChartSeries::Style::kColumns,
                            .low = below});
  }
  chart.caption = list.words(fmt::format(
      "{} samples {} {} {}", list.document["data"]["samples"].get<int>(),
      has_identities ? "of" : "in", stacked.size(), has_identities ? "classes" : "groups"));
  chart.caption += split["rule"] == "all"
                       ? ". Each is compared with every other."
                       : fmt::format(", split by {}. {} has {}.", split["rule"].get<std::string>(),
                                     split["count"] > 1 ? fmt::format("The first of the {} splits",
                                                                      split["count"].get<int>())
                                                        : "The split",
                                     counts);
  list.add(std::move(chart));
}

void add_confusion(ChartList& list, int position) {
  constexpr std::size_t kMostClasses = 100;
  const Json& result = list.results[position];
  const Json& classes = field_in(result, "classes");
  if (classes.empty() || classes.size() > kMostClasses) return;
  const std::string none = "(no answer)";
  std::map<std::pair<std::string, std::string>, double> counts;
  std::set<std::string> given;
  for (const Json& cell : result["confusion"]) {
    const std::string answer =
        cell["predicted"].is_null() ? none : cell["predicted"].get<std::string>();
    counts[{cell["true"].get<std::string>(), answer}] = cell["count"];
    given.insert({cell["true"].get<std::string>(), answer});
  }
  std::vector<std::string> answers = list.document["samples"]["classes"];
  answers.push_back(none);
  std::erase_if(answers, [&](const std::string& name) { return !given.contains(name); });
  std::vector<std::string> truths;
  Heatmap heatmap{
      .colors = {{0, "#f6f8fb"}, {0.02, "#d5e6f2"}, {0.25, "#8dbbd9"}, {1, color_of(0)}}};
  for (const Json& each : classes) {
    truths.push_back(each["name"]);
    Numbers& values = heatmap.values.emplace_back();
    Numbers& shades = heatmap.shades.emplace_back();
    std::vector<std::string>& texts = heatmap.texts.emplace_back();
    for (const std::string& answer : answers) {
      values.push_back(counts[{truths.back(), answer}]);
      shades.push_back(values.back() / each["tested"].get<double>());
      texts.push_back(fmt::to_string(values.back()));
    }
  }
  const int rows = static_cast<int>(truths.size());
  list.add({.section = "errors",
            .title = "Confusion matrix",
            .caption = list.words(
                "Summed over the splits. The shade is the share of the row's test samples."),
            .x = names_axis(answers, "Predicted"),
            .y = names_axis(truths, "True"),
            .heatmap = heatmap,
            .height = rows <= 4 ? 340 : std::clamp(90 + 13 * rows, 480, 1000),
            .wide = rows > 30},
           position);
}

}  // namespace

void add_result_charts(ChartList& list) {
  if (!list.document.contains("samples")) return;  // A file of scores has none of these.
  add_error_bars(list);
  if (const Json& best = list.document["best"]; !best.is_null()) add_chance(list, best);
  add_class_sizes(list);
  for (int i = 0; i < list.count(); ++i) add_confusion(list, i);
}

}  // namespace facespan
