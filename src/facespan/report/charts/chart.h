#pragma once

// What a chart shows, apart from how it is drawn: by plotly.js in the report, or as an SVG file.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facespan/core/json.h"

namespace facespan {

using Numbers = std::vector<double>;  // NaN leaves a gap.

enum class AxisScale { kNumber, kCount, kShare, kLog, kLogShare, kNames };

struct ChartAxis {
  std::string title;
  AxisScale scale = AxisScale::kNumber;
  Numbers includes;                // It reaches these as well as what is drawn.
  std::vector<std::string> names;  // For kNames: of the places 0, 1, 2, ..., from the left or top.

  long longest_label = 22;

  // Chart::fit_axes() sets these.
  double low = 0;
  double high = 1;
  Numbers ticks;
  std::vector<std::string> labels;

  bool is_log() const { return scale == AxisScale::kLog || scale == AxisScale::kLogShare; }
  bool is_share() const { return scale == AxisScale::kShare || scale == AxisScale::kLogShare; }
};

struct ChartSeries {
  // Bars and whiskers run along x; columns and the band of a line along y.
  enum class Style { kLine, kDots, kBars, kColumns };
  enum class Marker { kCircle, kCross, kRing, kTick, kOffScale };

  std::string name;  // Empty keeps it out of the legend.
  Numbers x;
  Numbers y;
  std::string color;
  Style style = Style::kLine;
  Marker marker = Marker::kCircle;
  bool dashed = false;
  double width = 0.7;  // Of bars and columns, on their axis.

  // Each of these is empty, or has an item for each point.
  Numbers low;  // The ends of the band or the whiskers; for columns, where they stand.
  Numbers high;
  Numbers thresholds;
  std::vector<std::string> notes;  // Written beside the points.

  bool has_markers() const {
    return style == Style::kDots || (style == Style::kLine && x.size() <= 30);
  }
};

// A cell for each two names of the axes, row by row.
struct Heatmap {
  std::vector<Numbers> values;
  std::vector<Numbers> shades;  // From 0 to 1.
  std::vector<std::vector<std::string>> texts;
  std::vector<std::pair<double, std::string>> colors;  // At some shades, from 0 to 1.
  std::vector<std::pair<double, std::string>> key;     // What some shades stand for.

  bool has_room_for_texts() const { return values.size() <= 16; }
};

struct Chart {
  std::string section;  // Its place in the report.
  std::string title;    // It names a file, so it holds nothing that a user wrote.
  std::string caption;
  std::optional<int> result;  // If it is of one of several.
  std::string subject;        // The name of that one.
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series;
  std::optional<Heatmap> heatmap;
  Numbers rules;  // Dashed upright lines.
  int height = 330;
  bool wide = false;

  void fit_axes();
};

inline const std::string kChartInk = "#1c2430";
inline const std::string kChartGray = "#98a2b0";
inline const std::string kChartGrid = "#e9edf2";

std::string color_of(std::size_t position);

// The first `most` letters, or fewer and an ellipsis.
std::string shortened(const std::string& text, long most);

Json charts_json(std::span<const Chart> charts);

}  // namespace facespan
