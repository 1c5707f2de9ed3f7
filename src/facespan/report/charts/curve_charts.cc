// The errors as a threshold moves.

#include "facespan/report/charts/chart_list.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

constexpr std::size_t kMostCurves = 20;

// `chart` with a line for each of the curves that is there.
Chart with_accepts(Chart chart, const NamedCurves& curves) {
  for (std::size_t i = 0; i < curves.size() && curves.size() <= kMostCurves; ++i) {
    const Json& curve = *curves[i].second;
    if (curve.is_null()) continue;
    ChartSeries& line = chart.series.emplace_back(
        line_series(shortened(curves[i].first, 70), numbers_in(curve["false_accept_rate"]),
                    numbers_in(curve["true_accept_rate"]), i));
    line.thresholds = numbers_in(curve["threshold"]);
    for (const Json& interval : curve["ci95"]) add_interval(line, interval);
  }
  settle_bands(chart);
  return chart;
}

NamedCurves curves_of_results(const ChartList& list, const std::string& name) {
  NamedCurves curves;
  for (int i = 0; i < list.count(); ++i)
    curves.emplace_back(list.name(i), &field_in(list.results[i], name));
  return curves;
}

void add_roc_chart(ChartList& list) {
  std::string caption =
      "The trade between the two errors as the threshold moves. Top left is best.";
  if (list.document["task"] == "classify")
    caption += fmt::format(" To accept is to answer {}.",
                           list.document["samples"]["classes"][1].get<std::string>());
  list.add(with_accepts({.section = "curves",
                         .title = "ROC",
                         .caption = caption,
                         .x = {"False accepts", AxisScale::kShare, {0, 1}},
                         .y = {"True accepts", AxisScale::kShare, {0.95, 1}}},
                        curves_of_results(list, "roc")));
}

void add_cmc_chart(ChartList& list) {
  Chart chart{.section = "curves",
              .title = "CMC",
              .caption = list.words("How often the true class is among the first so many answers."),
              .x = {"Rank", AxisScale::kCount},
              .y = {"Found", AxisScale::kShare, {0.95, 1}}};
  for (int i = 0; i < list.count() && list.results.size() <= kMostCurves; ++i) {
    const Json& shares = field_in(list.results[i], "cmc");
    if (shares.size() <= 2) continue;
    ChartSeries& line = chart.series.emplace_back(
        line_series(list.name(i), counting(shares.size()), numbers_in(shares), i));
    for (const Json& interval : list.results[i]["cmc_ci95"]) add_interval(line, interval);
  }
  settle_bands(chart);
  list.add(std::move(chart));
}

void add_quality_chart(ChartList& list) {
  const std::string what = list.document.contains("samples") ? "faces" : "comparisons";
  for (const std::string measure : {"error", "false_non_match_rate", "false_match_rate"}) {
    Chart chart{
        .section = "curves",
        .title = "What quality is worth",
        .caption = fmt::format("The errors that are left once the poorest {} are rejected. The "
                               "faster a line falls, the better quality foretells them.",
                               what),
        .x = {fmt::format("Poorest {} rejected", what), AxisScale::kShare},
        .y = {
            measure == "error" ? "Misnamed" : measure_axis(measure).title, AxisScale::kShare, {0}}};
    for (int i = 0; i < list.count(); ++i) {
      const Json& curve = field_in(list.results[i], "quality");
      if (!curve.contains(measure)) continue;
      chart.series.push_back(
          line_series(list.name(i), numbers_in(curve["rejected"]), numbers_in(curve[measure]), i));
      chart.series.back().thresholds = numbers_in(curve["threshold"]);
    }
    if (chart.series.empty()) continue;
    list.add(std::move(chart));
    return;
  }
}

}  // namespace

Chart det_chart(std::string section, std::string title, const NamedCurves& curves) {
  Chart chart = with_accepts(
      {.section = std::move(section),
       .title = std::move(title),
       .caption =
           "The two errors on logarithmic axes, which spread out small rates. Bottom left is best. "
           "No line is drawn where a threshold makes no error.",
       .x = {"False accepts", AxisScale::kLogShare, {0.1, 1}},
       .y = {"False rejects", AxisScale::kLogShare, {0.01, 1}}},
      curves);
  for (ChartSeries& line : chart.series) {
    std::swap(line.low, line.high);
    for (Numbers* shares : {&line.y, &line.low, &line.high}) {
      // A mean of ones may fall short of one by rounding.
      for (double& share : *shares) share = share > 1 - 1e-9 ? 0 : 1 - share;
    }
  }
  return chart;
}

Chart open_set_chart(std::string section, std::string title, const NamedCurves& curves) {
  return with_accepts({.section = std::move(section),
                       .title = std::move(title),
                       .caption = "The open-set curve: those who were never trained on should get "
                                  "no name. It starts at the "
                                  "lowest rate that the number of strangers can show.",
                       .x = {"Strangers given a name", AxisScale::kLogShare, {0.1, 1}},
                       .y = {"Known ones named rightly", AxisScale::kShare, {0.95, 1}}},
                      curves);
}

void add_curve_charts(ChartList& list) {
  add_roc_chart(list);
  list.add(det_chart("curves", "DET", curves_of_results(list, "roc")));
  list.add(open_set_chart("curves", "Among strangers", curves_of_results(list, "open_set")));
  add_cmc_chart(list);
  add_quality_chart(list);
}

}  // namespace facespan
