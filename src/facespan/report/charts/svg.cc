#include "facespan/report/charts/svg.h"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "facespan/core/atomic_file.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

constexpr std::string_view kChartMark = "<!-- A chart by facespan -->";
constexpr double kLineHeight = 18;
constexpr double kEdge = 12;

// The viewer picks the font, so this errs on the wide side.
double text_width(const std::string& text) {
  double width = 0;
  const std::string shown = printable(text);
  for (const char* at = shown.c_str(); *at != '\0'; at = g_utf8_next_char(at))
    width += g_unichar_iswide(g_utf8_get_char(at)) ? 12.5 : 6.8;
  return width;
}

double widest_label(const ChartAxis& axis) {
  double width = 0;
  for (const std::string& label : axis.labels) width = std::max(width, text_width(label));
  return width;
}

// How far along the axis a value lies, from 0 to 1. What lies beyond it stands at its end.
double part_of_axis(const ChartAxis& axis, double value) {
  value = std::clamp(value, axis.low, axis.high);
  return axis.is_log() ? std::log(value / axis.low) / std::log(axis.high / axis.low)
                       : (value - axis.low) / (axis.high - axis.low);
}

std::string color_at(const Heatmap& heatmap, double shade) {
  const auto after = std::lower_bound(heatmap.colors.begin() + 1, heatmap.colors.end() - 1, shade,
                                      [](const auto& stop, double at) { return stop.first < at; });
  const double part =
      std::clamp((shade - after[-1].first) / (after->first - after[-1].first), 0.0, 1.0);
  std::string color = "#";
  for (const int place : {1, 3, 5}) {
    const auto level = [&](const auto& stop) {
      return 1.0 * std::stoi(stop.second.substr(place, 2), nullptr, 16);
    };
    color += fmt::format("{:02x}", std::lround(std::lerp(level(after[-1]), level(*after), part)));
  }
  return color;
}

class SvgChart {
 public:
  explicit SvgChart(const Chart& chart) : chart_(chart), width_(chart.wide ? 860 : 560) {
    draw_heading();
    left_ = kEdge + (chart.y.title.empty() ? 0 : kLineHeight + 4) + widest_label(chart.y) + 6;
    right_ = width_ - (chart.heatmap && !chart.heatmap->key.empty() ? 84 : 2 * kEdge);
    width_ += std::max(0.0, left_ + 300 - right_);
    right_ = std::max(right_, left_ + 300);
    bottom_ = top_ + std::max(chart.height - 60, 40);
    draw_axes();
    if (chart.heatmap) draw_heatmap(*chart.heatmap);
    for (const ChartSeries& series : chart.series) {
      if (series.style == ChartSeries::Style::kLine) draw_band(series);
    }
    for (const ChartSeries& series : chart.series) draw_series(series);
    for (const double rule : chart.rules)
      line(across(rule), top_, across(rule), bottom_, "#586374", R"( stroke-dasharray="6 4")");
  }

  std::string text() const {
    return fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
{0}
<svg xmlns="http://www.w3.org/2000/svg" width="{1:.0f}" height="{2:.0f}" viewBox="0 0 {1:.0f} {2:.0f}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{3}">
<title>{4}</title>
<desc>{5}</desc>
<rect width="100%" height="100%" fill="white"/>
{6}</svg>
)",
        kChartMark, width_, height_, kChartInk, markup_text(chart_.title),
        markup_text(chart_.caption), body_);
  }

 private:
  double across(double x) const { return std::lerp(left_, right_, part_of_axis(chart_.x, x)); }
  double down(double y) const {
    const double part = part_of_axis(chart_.y, y);
    return std::lerp(bottom_, top_, chart_.y.names.empty() ? part : 1 - part);
  }

  bool has_place(double x, double y) const {
    return std::isfinite(x + y) && (x > 0 || !chart_.x.is_log()) && (y > 0 || !chart_.y.is_log());
  }

  void write(double x, double y, const std::string& text, std::string_view anchor,
             std::string_view more = {}) {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                         anchor, more, markup_text(text));
  }

  void write_upwards(double x, double y, const std::string& text, std::string_view anchor) {
    write(x, y, text, anchor, fmt::format(" transform=\"rotate(-90 {:.1f} {:.1f})\"", x, y));
  }

  void path(const std::string& steps, const std::string& color, std::string_view more) {
    body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\"{}/>\n", steps, color, more);
  }

  void line(double x, double y, double to_x, double to_y, const std::string& color,
            std::string_view more = {}) {
    path(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x, y, to_x, to_y), color, more);
  }

  void box(double x, double y, double to_x, double to_y, const std::string& color) {
    body_ += fmt::format(
        "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n",
        std::min(x, to_x), std::min(y, to_y), std::abs(to_x - x), std::abs(to_y - y), color);
  }

  void mark(double x, double y, const ChartSeries& series) {
    using Marker = ChartSeries::Marker;
    static const std::map<Marker, std::string> kStrokes{
        {Marker::kCross, "m-3 -3l6 6m0 -6l-6 6"},
        {Marker::kRing, "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0"},
        {Marker::kTick, "m0 -4v8"},
        {Marker::kOffScale, "m-4 0l8 -4v8z"}};
    if (series.marker == Marker::kCircle) {
      body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.2\" fill=\"{}\"/>\n", x, y,
                           series.color);
    } else {
      path(fmt::format("M{:.1f} {:.1f}{}", x, y, kStrokes.at(series.marker)), series.color,
           R"( stroke-width="1.5")");
    }
  }

  static std::string stroke_of(const ChartSeries& series) {
    return fmt::format(R"( stroke-width="2" stroke-linejoin="round"{})",
                       series.dashed ? R"( stroke-dasharray="3 3")" : "");
  }

  void draw_heading() {
    top_ = kEdge + 12;
    write(kEdge, top_, chart_.title, "start", R"( font-size="14" font-weight="bold")");
    if (!chart_.subject.empty()) write(kEdge, top_ += kLineHeight, chart_.subject, "start");
    double x = width_;
    for (const ChartSeries& series : chart_.series) {
      if (series.name.empty()) continue;
      const double room = 26 + text_width(series.name) + 14;
      if (x + room > width_) {
        x = kEdge;
        top_ += kLineHeight;
      }
      if (series.style == ChartSeries::Style::kLine) {
        line(x, top_ - 4, x + 20, top_ - 4, series.color, stroke_of(series));
      } else if (series.style == ChartSeries::Style::kDots) {
        if (!series.low.empty()) line(x, top_ - 4, x + 20, top_ - 4, series.color);
        mark(x + 10, top_ - 4, series);
      } else {
        box(x + 4, top_ - 10, x + 16, top_ + 2, series.color);
      }
      write(x + 26, top_, series.name, "start");
      x += room;
    }
    top_ += 14;
  }

  void draw_axes() {
    const auto& [x, y] = std::tie(chart_.x, chart_.y);
    const bool is_crowded = (widest_label(x) + 4) * x.labels.size() > right_ - left_;
    for (std::size_t i = 0; i < x.ticks.size(); ++i) {
      const double at = across(x.ticks[i]);
      if (x.names.empty()) line(at, top_, at, bottom_, kChartGrid);
      is_crowded ? write_upwards(at + 4, bottom_ + 6, x.labels[i], "end")
                 : write(at, bottom_ + 16, x.labels[i], "middle");
    }
    for (std::size_t i = 0; i < y.ticks.size(); ++i) {
      const double at = down(y.ticks[i]);
      if (!chart_.heatmap) line(left_, at, right_, at, kChartGrid);
      write(left_ - 6, at + 4, y.labels[i], "end");
    }
    path(fmt::format("M{:.1f} {:.1f}V{:.1f}H{:.1f}", left_, top_, bottom_, right_), kChartGray, {});
    height_ = bottom_ + (is_crowded ? widest_label(x) + 6 : kLineHeight);
    if (!x.title.empty()) write((left_ + right_) / 2, height_ += kLineHeight, x.title, "middle");
    height_ += kEdge;
    if (!y.title.empty()) write_upwards(kEdge + 10, (top_ + bottom_) / 2, y.title, "middle");
  }

  void draw_heatmap(const Heatmap& heatmap) {
    for (std::size_t row = 0; row < heatmap.shades.size(); ++row) {
      for (std::size_t column = 0; column < heatmap.shades[row].size(); ++column) {
        const double shade = heatmap.shades[row][column];
        if (std::isnan(shade)) continue;
        box(across(column - 0.48), down(row - 0.48), across(column + 0.48), down(row + 0.48),
            color_at(heatmap, shade));
        if (heatmap.has_room_for_texts())
          write(across(column), down(row) + 4, heatmap.texts[row][column], "middle",
                shade > 0.85 ? R"( fill="white")" : "");
      }
    }
    if (heatmap.key.empty()) return;
    constexpr int kSteps = 40;
    const auto level = [&](double shade) { return std::lerp(bottom_, top_, shade); };
    for (int step = 0; step < kSteps; ++step) {
      box(right_ + 10, level(1.0 * step / kSteps), right_ + 22, level((step + 1.1) / kSteps),
          color_at(heatmap, (step + 0.5) / kSteps));
    }
    for (const auto& [shade, label] : heatmap.key)
      write(right_ + 26, level(shade) + 4, label, "start");
  }

  void draw_band(const ChartSeries& series) {
    std::string upper;
    std::string lower;
    for (std::size_t i = 0; i < series.low.size(); ++i) {
      if (!has_place(series.x[i], series.y[i]) || std::isnan(series.low[i])) continue;
      upper += fmt::format("{:.1f},{:.1f} ", across(series.x[i]), down(series.high[i]));
      lower.insert(0, fmt::format("{:.1f},{:.1f} ", across(series.x[i]), down(series.low[i])));
    }
    if (upper.empty()) return;
    body_ += fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\"0.15\"/>\n", upper,
                         lower, series.color);
  }

  void draw_series(const ChartSeries& series) {
    using Style = ChartSeries::Style;
    std::string steps;
    bool goes_on = false;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const auto [x, y] = std::pair(series.x[i], series.y[i]);
      const bool went_on = std::exchange(goes_on, has_place(x, y));
      if (!goes_on) continue;
      const double half = series.width / 2;
      if (series.style == Style::kLine) {
        steps += fmt::format("{}{:.1f} {:.1f}", went_on ? 'L' : 'M', across(x), down(y));
      } else if (series.style == Style::kBars) {
        box(across(0), down(y - half), across(x), down(y + half), series.color);
      } else if (series.style == Style::kColumns) {
        box(across(x - half), down(series.low[i]), across(x + half), down(y), series.color);
      } else if (!series.low.empty() && std::isfinite(series.low[i])) {
        path(fmt::format("M{:.1f} {:.1f}v6m0 -3H{:.1f}m0 -3v6", across(series.low[i]), down(y) - 3,
                         across(series.high[i])),
             series.color, R"( stroke-width="1.3")");
      }
      if (series.has_markers()) mark(across(x), down(y), series);
      if (!series.notes.empty()) write(across(x) + 6, down(y) + 15, series.notes[i], "start");
    }
    if (!steps.empty()) path(steps, series.color, stroke_of(series));
  }

  const Chart& chart_;
  double width_;
  double height_ = 0;
  double left_ = 0;  // These four are the sides of the plot.
  double right_ = 0;
  double top_ = 0;
  double bottom_ = 0;
  std::string body_;
};

std::string file_stem_of(const Chart& chart) {
  std::string stem;
  for (const char letter : chart.title) {
    if (g_ascii_isalnum(letter)) {
      stem += g_ascii_tolower(letter);
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  return chart.result ? fmt::format("{}-pipeline-{}", stem, *chart.result + 1) : stem;
}

}  // namespace

std::string markup_text(const std::string& text) {
  g_autofree gchar* escaped = g_markup_escape_text(printable(text).c_str(), -1);
  return escaped;
}

void write_charts(std::span<const Chart> charts, const Path& folder) {
  std::map<std::string, int> uses;
  std::vector<Path> files;
  for (const Chart& chart : charts) {
    const std::string stem = file_stem_of(chart);
    const int use = ++uses[stem];
    files.push_back(folder / (use == 1 ? stem + ".svg" : fmt::format("{}-{}.svg", stem, use)));
    require_replaceable(files.back(), kChartMark);
  }
  for (std::size_t i = 0; i < files.size(); ++i) write_file(files[i], SvgChart(charts[i]).text());
}

}  // namespace facespan
