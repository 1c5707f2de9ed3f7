// How the models were tuned and trained.

#include <map>
#include <numeric>

#include "facespan/evaluate/evaluation.h"
#include "facespan/report/charts/chart_list.h"

namespace facespan {
namespace {

// An axis for the values of an option, and their places on it.
std::pair<ChartAxis, Numbers> option_axis(const std::string& name,
                                          const std::vector<std::string>& values) {
  Numbers numbers(values.size());
  std::ranges::transform(values, numbers.begin(), to_number);
  const auto is_word = [](double number) { return std::isnan(number); };
  if (std::ranges::any_of(numbers, is_word))
    return {names_axis(values, name), counting(values.size(), 0)};
  Numbers sorted = numbers;
  std::ranges::sort(sorted);
  // Where most values crowd at the low end, they were spaced by ratios.
  const bool is_by_ratios = sorted.size() > 2 && sorted[sorted.size() / 2] < sorted.back() / 5;
  if (is_by_ratios && sorted[0] <= 0 && numbers == sorted)
    return {names_axis(values, name), counting(values.size(), 0)};
  const auto is_whole = [](double number) { return number == std::round(number); };
  return {{name, is_by_ratios && sorted[0] > 0            ? AxisScale::kLog
                 : std::ranges::all_of(numbers, is_whole) ? AxisScale::kCount
                                                          : AxisScale::kNumber},
          numbers};
}

// A list need not be in order, but a line must be.
ChartSeries in_order(ChartSeries line) {
  std::vector<std::size_t> order(line.x.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return line.x[i]; });
  for (Numbers* list : {&line.x, &line.y, &line.low, &line.high}) {
    const Numbers old = *list;
    for (std::size_t i = 0; i < old.size(); ++i) (*list)[i] = old[order[i]];
  }
  return line;
}

std::string option_title(const Json& option) {
  return fmt::format("{} of {}", option["name"].get<std::string>(),
                     option["stage"].get<std::string>());
}

// `sweeps` are along one option.
void add_sweep_chart(ChartList& list, const std::vector<Json>& sweeps, const std::string& measure) {
  std::vector<std::string> values;
  std::vector<std::string> titles;
  for (const Json& sweep : sweeps) {
    titles.push_back(sweep["title"]);
    for (const std::string& value : sweep["values"].get<std::vector<std::string>>()) {
      if (std::ranges::count(values, value) == 0) values.push_back(value);
    }
  }
  titles = short_names(titles);
  ChartAxis axis;
  Numbers places;
  std::tie(axis, places) = option_axis(sweeps[0]["name"], values);
  Chart chart{
      .section = "sweeps",
      .title = fmt::format("{} by {}", measure_axis(measure).title, option_title(sweeps[0])),
      .caption = list.words("On the test samples. No value was chosen, and the best point is no "
                            "estimate for its value."),
      .x = axis,
      .y = measure_axis(measure),
      .height = 380,
      .wide = true};
  const auto add_line = [&](const Json& sweep, const std::string& name, const std::string& shown) {
    ChartSeries line = line_series(name, {}, {}, chart.series.size());
    for (std::size_t i = 0; i < sweep["results"].size(); ++i) {
      const Json& metric = field_in(list.results[sweep["results"][i].get<int>()]["metrics"], shown);
      if (metric.is_null()) continue;
      const std::string value = sweep["values"][i];
      const std::size_t place = std::ranges::find(values, value) - values.begin();
      line.x.push_back(places.at(place));
      line.y.push_back(metric["mean"]);
      if (shown == measure) add_interval(line, metric["ci95"]);
    }
    if (!line.x.empty()) chart.series.push_back(in_order(std::move(line)));
  };
  if (sweeps.size() == 1) {
    add_line(sweeps[0], "Training", "training_" + measure);
    add_line(sweeps[0], "Test", measure);
  } else {
    for (std::size_t i = 0; i < sweeps.size(); ++i) add_line(sweeps[i], titles[i], measure);
  }
  settle_bands(chart);
  list.add(std::move(chart));
}

void add_sweeps(ChartList& list) {
  std::map<std::string, std::vector<Json>> by_option;
  for (const Json& sweep : field_in(list.document, "sweeps"))
    by_option[option_title(sweep)].push_back(sweep);
  for (const auto& [option, sweeps] : by_option) {
    add_sweep_chart(list, sweeps, list.headline);
    if (list.results[0]["metrics"].contains("identification_accuracy"))
      add_sweep_chart(list, sweeps, "identification_accuracy");
  }
}

void add_tuning(ChartList& list, int position, const Json& option) {
  const Json& tuning = list.results[position]["tuning"];
  const auto [axis, places] = option_axis(option["name"], option["values"]);
  const Numbers wins = numbers_in(option["wins"]);
  const auto favourite = std::ranges::max_element(wins) - wins.begin();
  const Numbers validation = numbers_in(option["validation"]);
  list.add(
      {.section = "training",
       .title = "Tuning " + option_title(option),
       .caption = fmt::format("For {}, judged by {}, without the test {}: {} won most often{}.",
                              list.mention(position), tuning["method"].get<std::string>(),
                              list.words("samples"), option["values"][favourite].get<std::string>(),
                              option["at_edge"] == true ? ", at the edge of the range" : ""),
       .x = axis,
       .y = measure_axis(tuning["measure"]),
       .series = {in_order(line_series("Training", places, numbers_in(option["training"]), 0)),
                  in_order(line_series("Validation", places, validation, 1)),
                  {.name = "Chosen most",
                   .x = {places[favourite]},
                   .y = {validation[favourite]},
                   .color = kChartInk,
                   .style = ChartSeries::Style::kDots,
                   .marker = ChartSeries::Marker::kRing}}},
      position);
}

void add_history(ChartList& list, int position) {
  const Json& history = field_in(list.results[position], "history");
  for (const std::string kind : {"cost", "error"}) {
    Chart chart{
        .section = "training",
        .title = capitalized(kind) + " by iteration",
        .caption = fmt::format("Of {}, on the first split.", list.mention(position)),
        .x = {"Iteration", AxisScale::kCount},
        .y = {capitalized(kind), kind == "cost" ? AxisScale::kNumber : AxisScale::kShare, {0}},
        .height = 280};
    for (const std::string side : {"training", "validation"}) {
      const Numbers values = numbers_in(field_in(history, fmt::format("{}_{}", side, kind)));
      if (!values.empty())
        chart.series.push_back(
            line_series(capitalized(side), counting(values.size()), values, chart.series.size()));
    }
    list.add(std::move(chart), position);
  }
}

void add_gradients(ChartList& list, int position) {
  const Json& result = list.results[position];
  if (!result.contains("gradients")) return;
  const Numbers numerical = numbers_in(result["gradients"]["numerical"]);
  const auto [least, most] = std::ranges::minmax(numerical);
  list.add({.section = "training",
            .title = "Gradient check",
            .caption = fmt::format("Of {}. A dot is the derivative by one weight or bias, and "
                                   "should lie on the line. The largest relative error is {:.1e}.",
                                   list.mention(position), result["gradient_check"].get<double>()),
            .x = {"By central differences"},
            .y = {"By backpropagation"},
            .series = {{.name = "Equal",
                        .x = {least, most},
                        .y = {least, most},
                        .color = kChartGray,
                        .marker = ChartSeries::Marker::kTick},
                       {.name = "Derivatives",
                        .x = numerical,
                        .y = numbers_in(result["gradients"]["analytic"]),
                        .color = color_of(0),
                        .style = ChartSeries::Style::kDots}}},
           position);
}

ChartSeries learning_line(const Json& points, const std::string& side, std::string name,
                          std::size_t position) {
  ChartSeries line = line_series(std::move(name), {}, {}, position);
  for (const Json& point : points) {
    line.x.push_back(point["samples"]);
    line.y.push_back(point[side]);
    if (side == "test") add_interval(line, point["ci95"]);
  }
  return line;
}

void add_learning_curves(ChartList& list) {
  const auto chart_of = [&](std::string title, const std::string& whose,
                            std::vector<ChartSeries> lines) {
    Chart chart{.section = "training",
                .title = std::move(title),
                .caption = list.words(fmt::format(
                    "{}, fitted on more and more of the first split's training samples.", whose)),
                .x = {list.words("Training samples"), AxisScale::kCount},
                .y = measure_axis(list.document["task"] == "complete" ? "rmse" : "accuracy"),
                .series = std::move(lines)};
    settle_bands(chart);
    return chart;
  };
  std::vector<ChartSeries> tests;
  for (int i = 0; i < list.count(); ++i) {
    const Json& points = field_in(list.results[i], "learning_curve");
    if (points.size() < 2) continue;
    list.add(chart_of("Learning curve by examples", "Of " + list.mention(i),
                      {learning_line(points, "training", "Training", 0),
                       learning_line(points, "test", "Test", 1)}),
             i);
    tests.push_back(learning_line(points, "test", list.name(i), i));
  }
  if (tests.size() > 1)
    list.add(chart_of("Learning curves side by side", "The test result of each pipeline", tests));
}

}  // namespace

void add_training_charts(ChartList& list) {
  add_sweeps(list);
  for (int i = 0; i < list.count(); ++i) add_history(list, i);
  for (int i = 0; i < list.count(); ++i) add_gradients(list, i);
  for (int i = 0; i < list.count(); ++i) {
    for (const Json& option : field_in(field_in(list.results[i], "tuning"), "options"))
      add_tuning(list, i, option);
  }
  add_learning_curves(list);
}

}  // namespace facespan
