#pragma once

// What the files that make a report's charts have in common.

#include "facespan/report/charts/chart.h"

namespace facespan {

// A report's document, and the charts that were made of it so far.
class ChartList {
 public:
  ChartList(const Json& whole, bool of_people);

  // Leaves out a chart with nothing in it. `result` is the one that it is of, if any.
  void add(Chart chart, std::optional<int> result = {});
  std::vector<Chart> charts() && { return std::move(charts_); }

  int count() const { return static_cast<int>(results.size()); }
  const std::string& name(int result) const { return names_[result]; }  // "2. lda | knn"
  std::string mention(int result) const;                                // "pipeline 2"
  std::string words(std::string text) const;                            // As worded().

  const Json& document;
  const Json& results;
  const std::string headline;

 private:
  bool of_people_;
  std::vector<std::string> names_;
  std::vector<Chart> charts_;
};

void add_result_charts(ChartList& list);
void add_group_charts(ChartList& list);
void add_model_charts(ChartList& list);
void add_training_charts(ChartList& list);
void add_curve_charts(ChartList& list);

// The field, or null if there is none.
const Json& field_in(const Json& object, std::string_view name);

Numbers numbers_in(const Json& list);  // Null gives NaN.
Numbers counting(std::size_t count, double first = 1);

std::string capitalized(std::string text);

// Charts have little room, so there a pipeline goes by the stages that set it apart.
std::vector<std::string> short_names(const std::vector<std::string>& titles);

ChartAxis measure_axis(const std::string& measure);
ChartAxis names_axis(std::vector<std::string> names, std::string title = {});

// The `position`th line of a chart.
ChartSeries line_series(std::string name, Numbers x, Numbers y, std::size_t position);

// Adds the ends of a [low, high], or of null, to the series.
void add_interval(ChartSeries& series, const Json& interval);

// Takes the bands away if there are too many to tell apart, and else adds what they are to the
// caption.
void settle_bands(Chart& chart);

// A named curve as `roc` and `open_set` are in the document; it may be null.
using NamedCurves = std::vector<std::pair<std::string, const Json*>>;
Chart det_chart(std::string section, std::string title, const NamedCurves& curves);
Chart open_set_chart(std::string section, std::string title, const NamedCurves& curves);

}  // namespace facespan
