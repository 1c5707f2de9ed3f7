// What the models of the first split learnt, and the curves of throws.

#include <numeric>
#include <set>

#include "facespan/report/charts/chart_list.h"

namespace facespan {
namespace {

void add_of_model(ChartList& list, const Json& model, Chart chart) {
  const int result = model["result"];
  chart.section = "models";
  chart.caption += fmt::format(" From {}.", list.mention(result));
  list.add(std::move(chart), result);
}

void add_spectrum(ChartList& list, const Json& model) {
  const Numbers shares = numbers_in(model["shares"]);
  const Numbers counts = counting(shares.size());
  Numbers sums(shares.size());
  std::partial_sum(shares.begin(), shares.end(), sums.begin());
  ChartSeries marks{.color = color_of(1), .style = ChartSeries::Style::kDots};
  for (const int percent : {80, 90, 95, 99}) {
    const auto reached = std::lower_bound(sums.begin(), sums.end() - 1, percent / 100.0);
    marks.x.push_back(counts[reached - sums.begin()]);
    marks.y.push_back(*reached);
    marks.notes.push_back(fmt::format("{} %: {}", percent, marks.x.back()));
  }
  const ChartAxis variance{"Share of the variance", AxisScale::kShare};
  add_of_model(
      list, model,
      {.title = "Variance of each component",
       .caption = list.words(fmt::format("Over {} training samples.", model["samples"].get<int>())),
       .x = {"Component", AxisScale::kLog},
       .y = variance,
       .series = {line_series("", counts, shares, 0)}});
  const int kept = model["kept"];
  add_of_model(
      list, model,
      {.title = "Variance summed",
       .caption = fmt::format(
           "The marks give the components that each share needs. The model keeps {} (dashed).",
           kept),
       .x = {"Components", AxisScale::kCount, {0, 1.15 * counts.back()}},
       .y = variance,
       .series = {line_series("", counts, sums, 0), marks},
       .rules = {1.0 * kept}});
  const Json& rebuilt = model["reconstruction"];
  if (rebuilt.is_null()) return;
  const Numbers used = numbers_in(rebuilt["counts"]);
  add_of_model(
      list, model,
      {.title = "Reconstruction error",
       .caption =
           "Of pixels from 0 to 1. The components were learnt from the training images alone.",
       .x = {"Components", AxisScale::kLog},
       .y = {"RMSE", AxisScale::kNumber, {0}},
       .series = {line_series("Training", used, numbers_in(rebuilt["training"]), 0),
                  line_series("Test", used, numbers_in(rebuilt["test"]), 1)}});
}

// With `on_one_axis`, the height only tells the classes and the sides apart.
ChartSeries dots_of_class(const Json& model, int label, bool is_test, bool on_one_axis) {
  const Json& points = model[is_test ? "test" : "training"];
  const double level = std::abs(label - (is_test ? 0.08 : 0));
  ChartSeries dots{.style = ChartSeries::Style::kDots,
                   .marker = is_test ? ChartSeries::Marker::kCross : ChartSeries::Marker::kCircle};
  for (std::size_t i = 0; i < points["labels"].size(); ++i) {
    if (points["labels"][i] != label) continue;
    dots.x.push_back(points["x"][i]);
    dots.y.push_back(on_one_axis ? level : points["y"][i].get<double>());
  }
  return dots;
}

// A series for each class and side.
std::vector<ChartSeries> dots_of_samples(const ChartList& list, const Json& model,
                                         bool on_one_axis) {
  std::set<int> labels = model["training"]["labels"];
  labels.merge(model["test"]["labels"].get<std::set<int>>());
  std::vector<ChartSeries> all;
  std::size_t position = 0;
  for (const int label : labels) {
    std::string name = shortened(list.document["samples"]["classes"][label], 40);
    for (const bool is_test : {false, true}) {
      ChartSeries dots = dots_of_class(model, label, is_test, on_one_axis);
      if (dots.x.empty()) continue;
      dots.color = color_of(position);
      dots.name = std::exchange(name, {});
      all.push_back(std::move(dots));
    }
    ++position;
  }
  return all;
}

void add_scatter(ChartList& list, const Json& model) {
  const std::size_t shown = model["training"]["labels"].get<std::set<int>>().size();
  const std::string some = shown < list.document["samples"]["classes"].size()
                               ? fmt::format(" of the first {} classes", shown)
                               : "";
  add_of_model(
      list, model,
      {.title = list.words("The samples in two dimensions"),
       .caption = list.words(fmt::format(
           "The two widest directions of the vectors{}. Dots are training samples, crosses test.",
           some)),
       .x = {"First direction"},
       .y = {"Second direction"},
       .series = dots_of_samples(list, model, false),
       .height = 380});
}

void add_one_axis(ChartList& list, const Json& model) {
  Chart chart{.title = "The axis that parts the two classes",
              .caption = list.words(
                  "Dots are training samples, crosses test, and the dashed line is the boundary."),
              .x = {"Position on the axis"},
              .y = {"Probability of " + shortened(list.document["samples"]["classes"][1], 30),
                    AxisScale::kShare},
              .series = dots_of_samples(list, model, true),
              .height = 380};
  if (!model["probabilities"].is_null())
    chart.series.push_back(line_series("Probability", numbers_in(model["steps"]),
                                       numbers_in(model["probabilities"]), 9));
  if (!model["boundary"].is_null()) chart.rules.push_back(model["boundary"]);
  add_of_model(list, model, std::move(chart));
}

void add_angle(ChartList& list, const Json& throws, const std::string& joint) {
  Chart chart{.section = "throws",
              .title = capitalized(joint) + " angle",
              .caption =
                  "The mean, within one standard deviation. No model sees what is right of the "
                  "dashed line.",
              .x = {"Seconds from the release"},
              .y = {"Degrees"},
              .rules = {0},
              .height = 290};
  std::ranges::replace(chart.title, '_', ' ');
  std::size_t points = 0;
  for (const Json& each : throws["classes"]) {
    ChartSeries line =
        line_series(fmt::format("{} ({})", shortened(each["name"], 40), each["throws"].get<int>()),
                    numbers_in(throws["seconds"]), numbers_in(each["curves"][joint]["mean"]),
                    chart.series.size());
    const Numbers deviations = numbers_in(each["curves"][joint]["std"]);
    std::ranges::transform(line.y, deviations, std::back_inserter(line.low), std::minus());
    std::ranges::transform(line.y, deviations, std::back_inserter(line.high), std::plus());
    points += std::ranges::count_if(line.y, [](double angle) { return !std::isnan(angle); });
    chart.series.push_back(std::move(line));
  }
  if (points > chart.series.size()) list.add(std::move(chart));  // Single poses make no curve.
}

}  // namespace

void add_model_charts(ChartList& list) {
  const Json& models = field_in(list.document, "models");
  if (models.contains("spectrum")) add_spectrum(list, models["spectrum"]);
  if (models.contains("scatter")) add_scatter(list, models["scatter"]);
  if (models.contains("axis")) add_one_axis(list, models["axis"]);
  const Json& throws = field_in(list.document, "throws");
  if (throws.is_null()) return;
  for (const auto& [joint, curve] : throws["classes"][0]["curves"].items())
    add_angle(list, throws, joint);
}

}  // namespace facespan
