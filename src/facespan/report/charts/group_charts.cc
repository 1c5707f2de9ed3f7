// Whom a pipeline fails: its results for each value of --by.

#include <numeric>

#include "facespan/report/charts/chart_list.h"
#include "facespan/report/measures.h"

namespace facespan {
namespace {

// Each group's figure with its interval, for each of `results`. With a `rate` to hold them to, the
// axis is logarithmic.
Chart interval_chart(const ChartList& list, const std::vector<int>& results,
                     const std::string& measure, double rate = 0) {
  constexpr std::size_t kMostGroups = 60;
  Chart chart{.caption = "Whiskers span the 95 % confidence interval.",
              .x = measure_axis(measure),
              .y = names_axis({})};
  const Json& groups = list.results[results[0]]["by"];
  for (const auto& [group, part] : groups.items()) {
    if (part["metrics"].contains(measure)) chart.y.names.push_back(group);
  }
  if (chart.y.names.empty() || chart.y.names.size() > kMostGroups) return chart;
  const auto count = static_cast<double>(results.size());
  double least = rate / 2;
  for (std::size_t i = 0; i < results.size(); ++i) {
    ChartSeries dots{.name = count > 1 ? list.name(results[i]) : "",
                     .color = color_of(i),
                     .style = ChartSeries::Style::kDots};
    for (std::size_t place = 0; place < chart.y.names.size(); ++place) {
      const Json& metric =
          field_in(list.results[results[i]]["by"][chart.y.names[place]]["metrics"], measure);
      if (metric.is_null()) continue;
      dots.x.push_back(metric["mean"]);
      dots.y.push_back(place + 0.7 * ((i + 0.5) / count - 0.5));
      add_interval(dots, metric["ci95"]);
      if (dots.x.back() > 0) least = std::min(least, dots.x.back() / 2);
    }
    chart.series.push_back(std::move(dots));
  }
  chart.height = 90 + static_cast<int>(chart.y.names.size() * (14 + 10 * results.size()));
  if (rate == 0) return chart;

  chart.x.scale = AxisScale::kLogShare;
  chart.x.includes = {least};
  chart.rules = {rate};
  // Such an axis has no zero, so a group with no error stands at its end.
  for (const ChartSeries& dots : std::vector(chart.series)) {
    ChartSeries& none = chart.series.emplace_back(ChartSeries{
        .color = dots.color, .style = dots.style, .marker = ChartSeries::Marker::kOffScale});
    for (std::size_t i = 0; i < dots.x.size(); ++i) {
      if (dots.x[i] > 0) continue;
      none.x.push_back(least);
      none.y.push_back(dots.y[i]);
      add_interval(none, {least, std::max(least, dots.high[i])});
    }
  }
  return chart;
}

// As NIST draws it: by the logarithm of the rate, blue below `middle` and red above.
Chart matrix_chart(const Json& between, const std::string& measure, double middle) {
  const double centre = std::log10(middle);
  const double reach = std::clamp(-centre, 0.3, 2.0);
  const auto digits = [](double rate) {
    return std::isnan(rate) ? "" : fmt::format("{:.{}g}", 100 * rate, rate < 0.995 ? 2 : 3);
  };
  Heatmap heatmap{
      .colors = {
          {0, "#4f93c3"}, {0.25, "#a9cce3"}, {0.5, "#f7f7f7"}, {0.75, "#ee9272"}, {1, "#b2182b"}}};
  for (const auto& [shade, color] : heatmap.colors) {
    const double rate = std::pow(10, centre + (2 * shade - 1) * reach);
    if (rate <= 1 + 1e-9) heatmap.key.emplace_back(shade, digits(rate) + "%");
  }
  bool crosses_groups = false;
  for (const Json& row : field_in(between, measure)) {
    const Numbers& rates = heatmap.values.emplace_back(numbers_in(row));
    Numbers& shades = heatmap.shades.emplace_back();
    std::vector<std::string>& texts = heatmap.texts.emplace_back();
    for (const double rate : rates) {
      shades.push_back(std::clamp(0.5 + (std::log10(rate) - centre) / (2 * reach), 0.0, 1.0));
      texts.push_back(digits(rate));
      crosses_groups |= !std::isnan(rate) && shades.size() != heatmap.shades.size();
    }
  }
  if (!crosses_groups) return {};
  const int groups = static_cast<int>(heatmap.values.size());
  return {.caption = "In percent.",
          .x = names_axis(between["groups"]),
          .y = names_axis(between["groups"]),
          .heatmap = std::move(heatmap),
          .height = std::min(160 + 36 * groups, 760),
          .wide = groups > 5};
}

Chart titled_chart(Chart chart, std::string section, std::string title,
                   const std::string& caption = {}) {
  chart.section = std::move(section);
  chart.title = std::move(title);
  if (!caption.empty()) chart.caption = caption + " " + chart.caption;
  return chart;
}

NamedCurves curves_of_groups(const Json& result, const std::string& name) {
  NamedCurves curves;
  for (const auto& [group, part] : result["by"].items())
    curves.emplace_back(group, &field_in(part, name));
  return curves;
}

void add_verification_by_group(ChartList& list, int position) {
  const Json& result = list.results[position];
  const double rate = list.document["false_accept_rate"];
  const auto overall = [&](const std::string& measure) {
    const Json& mean = field_in(field_in(result["metrics"], measure), "mean");
    return mean.is_null() || mean == 0 ? rate : mean.get<double>();
  };
  const auto add = [&](Chart chart, std::string title, const std::string& caption) {
    list.add(titled_chart(std::move(chart), "group", std::move(title), caption), position);
  };
  const std::string stated = "the stated " + format_measure("false_match_rate", rate);
  const Json& between = field_in(result, "between");
  add(interval_chart(list, {position}, "false_match_rate", overall("false_match_rate")),
      "False matches within each group",
      "At one threshold. The dashed line is the rate over all pairs.");
  add(interval_chart(list, {position}, "false_non_match_rate"),
      "False non-matches within each group", "At that threshold.");
  add(interval_chart(list, {position}, "stated_false_match_rate", rate),
      "False matches of verify within each group",
      fmt::format("By its own rule. The dashed line is {}.", stated));
  add(matrix_chart(between, "false_match_rate", overall("false_match_rate")),
      "False matches between groups",
      "At one threshold. Red is above the rate over all pairs, and blue below it.");
  add(matrix_chart(between, "false_non_match_rate", overall("false_non_match_rate")),
      "False non-matches between groups", "Of one person's two photos, at that threshold.");
  add(matrix_chart(between, "stated_false_match_rate", rate),
      "False matches of verify between groups",
      fmt::format("Red is above {}, and blue below it.", stated));
  list.add(det_chart("group", "DET of each group", curves_of_groups(result, "roc")), position);
}

void add_side_by_side(ChartList& list) {
  constexpr int kMostResults = 10;
  if (list.count() > kMostResults) return;
  std::vector<int> all(list.count());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::string> measures;
  for (const Json& comparison : list.document["comparisons_by_group"]) {
    const std::string measure = comparison["measure"];
    if (std::ranges::count(measures, measure) == 0) measures.push_back(measure);
  }
  for (const std::string& measure : measures) {
    const bool is_rare = measure == "false_match_rate";
    Chart chart = interval_chart(list, all, measure,
                                 is_rare ? list.document["false_accept_rate"].get<double>() : 0);
    chart.wide = true;
    list.add(titled_chart(
        std::move(chart), "groups", measure_axis(measure).title + " in each group, side by side",
        measure.starts_with("false_") ? "Each pipeline is at its own match threshold." : ""));
  }
}

}  // namespace

void add_group_charts(ChartList& list) {
  if (!list.results[0].contains("by")) return;
  add_side_by_side(list);
  for (int i = 0; i < list.count(); ++i) {
    if (list.document["task"] == "verify") {
      add_verification_by_group(list, i);
      continue;
    }
    list.add(titled_chart(interval_chart(list, {i}, list.headline), "group",
                          measure_axis(list.headline).title + " of each group"),
             i);
    list.add(open_set_chart("group", "Each group among strangers",
                            curves_of_groups(list.results[i], "open_set")),
             i);
  }
}

}  // namespace facespan
