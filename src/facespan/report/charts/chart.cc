#include "facespan/report/charts/chart.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "facespan/core/text.h"

namespace facespan {
namespace {

void fit_names(ChartAxis& axis) {
  constexpr std::size_t kMostLabels = 70;
  axis.low = -0.5;
  axis.high = static_cast<double>(axis.names.size()) - 0.5;
  for (std::size_t i = 0; i < axis.names.size() && axis.names.size() <= kMostLabels; ++i) {
    axis.ticks.push_back(static_cast<double>(i));
    axis.labels.push_back(shortened(axis.names[i], axis.longest_label));
  }
}

void fit_logarithms(ChartAxis& axis, double least, double most) {
  const double decades = std::max(std::log10(most / least), 0.5);
  const double margin = std::pow(10, std::min(decades / 30, axis.is_share() ? 0.04 : 1));
  axis.low = least / margin;
  axis.high = most * margin;
  const int stride = static_cast<int>(decades / 8) + 1;
  for (auto power = static_cast<int>(std::floor(std::log10(axis.low)));
       std::pow(10, power) <= axis.high; ++power) {
    for (const double digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10, power);
      if (tick >= axis.low && tick <= axis.high && power % stride == 0 &&
          (digit == 1 || decades < 2.8))
        axis.ticks.push_back(tick);
    }
  }
}

void fit_linear(ChartAxis& axis, double least, double most) {
  if (most - least <= 1e-9 * std::abs(most)) {
    const double room = axis.is_share() ? 0.01 : most == 0 ? 1 : std::abs(most) / 10;
    least = least == 0 ? 0 : least - room;
    most = axis.is_share() ? std::min(most + room, 1.0) : most + room;
  }
  const double margin = (most - least) / 30;
  axis.low = least - margin;
  axis.high = most + margin;
  const double rough = std::max((most - least) / 7, axis.scale == AxisScale::kCount ? 1.0 : 0.0);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power       ? 1
                               : rough <= 2 * power ? 2
                               : rough <= 5 * power ? 5
                                                    : 10);
  for (auto i = std::llround(std::ceil(axis.low / step)); i * step <= axis.high; ++i)
    axis.ticks.push_back(i * step);
}

void fit_axis(ChartAxis& axis, Numbers values) {
  if (axis.scale == AxisScale::kNames) {
    fit_names(axis);
    return;
  }
  values.insert(values.end(), axis.includes.begin(), axis.includes.end());
  std::erase_if(
      values, [&](double value) { return !std::isfinite(value) || (axis.is_log() && value <= 0); });
  if (values.empty()) values = {1};
  const auto [least, most] = std::ranges::minmax(values);
  (axis.is_log() ? fit_logarithms : fit_linear)(axis, least, most);
  for (const double tick : axis.ticks)
    axis.labels.push_back(axis.is_share() ? fmt::format("{:g}%", 100 * tick)
                                          : fmt::format("{:g}", tick));
}

// JSON writes NaN as null, which plotly.js takes for a gap.
Json axis_json(const ChartAxis& axis) {
  return {{"title", axis.title},  {"log", axis.is_log()},           {"share", axis.is_share()},
          {"names", axis.names},  {"range", {axis.low, axis.high}}, {"ticks", axis.ticks},
          {"labels", axis.labels}};
}

Json series_json(const ChartSeries& series) {
  constexpr std::array kStyles{"line", "dots", "bars", "columns"};
  constexpr std::array kSymbols{"circle", "x", "circle-open", "line-ns-open", "triangle-left-open"};
  return {
      {"name", series.name},
      {"x", series.x},
      {"y", series.y},
      {"color", series.color},
      {"style", kStyles[static_cast<int>(series.style)]},
      {"symbol", series.has_markers() ? Json(kSymbols[static_cast<int>(series.marker)]) : Json()},
      {"dashed", series.dashed},
      {"width", series.width},
      {"low", series.low},
      {"high", series.high},
      {"thresholds", series.thresholds},
      {"notes", series.notes}};
}

Json heatmap_json(const Heatmap& heatmap) {
  const auto pairs_json = [](const std::vector<std::pair<double, std::string>>& pairs) {
    Json list = Json::array();
    for (const auto& [shade, text] : pairs) list.push_back(Json::array({shade, text}));
    return list;
  };
  return {{"values", heatmap.values},       {"shades", heatmap.shades},
          {"texts", heatmap.texts},         {"colors", pairs_json(heatmap.colors)},
          {"key", pairs_json(heatmap.key)}, {"written", heatmap.has_room_for_texts()}};
}

}  // namespace

void Chart::fit_axes() {
  Numbers across = rules;
  Numbers up;
  for (const ChartSeries& each : series) {
    across.insert(across.end(), each.x.begin(), each.x.end());
    up.insert(up.end(), each.y.begin(), each.y.end());
    const bool lies =
        each.style == ChartSeries::Style::kDots || each.style == ChartSeries::Style::kBars;
    Numbers& along = lies ? across : up;
    along.insert(along.end(), each.high.begin(), each.high.end());
    // An interval may reach down to nearly zero, which has no place among logarithms.
    if (!(lies ? x : y).is_log()) along.insert(along.end(), each.low.begin(), each.low.end());
  }
  fit_axis(x, std::move(across));
  fit_axis(y, std::move(up));
}

std::string color_of(std::size_t position) {
  constexpr std::array kColors{"#0068aa", "#c85000", "#1a8a5a", "#8e4fb0", "#b58900",
                               "#d1437a", "#22a5c4", "#7a5230", "#7f9a1d", "#424b59"};
  return kColors[position % kColors.size()];
}

std::string shortened(const std::string& text, long most) {
  std::string shown = printable(text);
  if (g_utf8_strlen(shown.c_str(), -1) <= most) return shown;
  shown.resize(g_utf8_offset_to_pointer(shown.c_str(), most - 1) - shown.c_str());
  return shown + "…";
}

Json charts_json(std::span<const Chart> charts) {
  Json list = Json::array();
  for (const Chart& chart : charts) {
    Json series = Json::array();
    for (const ChartSeries& each : chart.series) series.push_back(series_json(each));
    list.push_back({{"section", chart.section},
                    {"title", chart.title},
                    {"caption", chart.caption},
                    {"result", chart.result ? Json(*chart.result) : Json()},
                    {"x", axis_json(chart.x)},
                    {"y", axis_json(chart.y)},
                    {"series", series},
                    {"heatmap", chart.heatmap ? heatmap_json(*chart.heatmap) : Json()},
                    {"rules", chart.rules},
                    {"height", chart.height},
                    {"wide", chart.wide}});
  }
  return list;
}

}  // namespace facespan
