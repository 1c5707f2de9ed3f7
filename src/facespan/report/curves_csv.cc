#include "facespan/report/curves_csv.h"

#include "facespan/core/csv.h"
#include "facespan/tasks/learning/evaluate.h"

namespace facespan {
namespace {

std::string curve_cell(const Json& value) {
  return value.is_null() ? "" : value.is_string() ? value.get<std::string>() : value.dump();
}

// The rows of one pipeline, on all the samples or on one group.
struct CurveRows {
  std::string& table;
  std::string pipeline;
  std::string group;

  // `lists` has a list for `x`, and perhaps one of thresholds and one of intervals. Each other list
  // is a curve over `x`.
  void add(const std::string& curve, const std::string& x, const Json& lists) const {
    for (const auto& [y, values] : lists.items()) {
      for (std::size_t i = 0; y != x && y != "threshold" && y != "ci95" && i < values.size(); ++i) {
        table += csv_row(
            std::array{pipeline, group, curve, x, curve_cell(lists[x][i]), y, curve_cell(values[i]),
                       lists.contains("threshold") ? curve_cell(lists["threshold"][i]) : ""});
      }
    }
  }

  void add_thresholded(const Json& result) const {
    for (const auto& [curve, x] : {std::pair("roc", "false_accept_rate"),
                                   {"open_set", "false_accept_rate"},
                                   {"quality", "rejected"},
                                   {"precision_recall", "recall"}}) {
      if (result.contains(curve)) add(curve, x, result[curve]);
    }
  }
};

// `lists` with one more under `name`, which numbers their items from 1.
Json numbered(Json lists, const std::string& name) {
  Json numbers = Json::array();
  while (numbers.size() < lists.front().size()) numbers.push_back(numbers.size() + 1);
  lists[name] = numbers;
  return lists;
}

std::string option_name(const Json& option) {
  return fmt::format("{}.{}", curve_cell(option["stage"]), curve_cell(option["name"]));
}

void add_sweep(const Json& document, const Json& sweep, std::string& table) {
  const std::string x = option_name(sweep);
  Json lists{{x, sweep["values"]}};
  for (const std::size_t position : sweep["results"]) {
    const Json& metrics = document["results"][position]["metrics"];
    const std::string headline = document["headline"];
    lists["test"].push_back(metrics[headline]["mean"]);
    if (metrics.contains("training_" + headline))
      lists["training"].push_back(metrics["training_" + headline]["mean"]);
  }
  CurveRows{table, sweep["title"]}.add("sweep", x, lists);
}

Json lists_of(const Json& points) {
  Json lists = Json::object();
  for (const Json& point : points) {
    for (const auto& [name, value] : point.items()) lists[name].push_back(value);
  }
  return lists;
}

}  // namespace

std::string curves_csv(const Json& document) {
  std::string table = kCurvesHeader;
  for (const Json& result : document["results"]) {
    const CurveRows rows{table, result.value("title", result["pipeline"])};
    rows.add_thresholded(result);
    const Json groups = result.value("by", Json::object());
    for (const auto& [group, part] : groups.items())
      CurveRows{table, rows.pipeline, group}.add_thresholded(part);
    if (result.contains("cmc"))
      rows.add("cmc", "rank", numbered({{"found", result["cmc"]}}, "rank"));
    if (!result.contains("tuning")) continue;
    for (const Json& option : result["tuning"]["options"]) {
      const std::string x = option_name(option);
      rows.add("tuning", x,
               {{x, option["values"]},
                {"training", option["training"]},
                {"validation", option["validation"]}});
    }
    rows.add("learning", "samples", lists_of(result["learning_curve"]));
    if (result.contains("history"))
      rows.add("loss", "iteration", numbered(result["history"], "iteration"));
    if (result.contains("gradients")) rows.add("gradient", "numerical", result["gradients"]);
  }
  for (const Json& sweep : document.value("sweeps", Json::array()))
    add_sweep(document, sweep, table);
  return table;
}

}  // namespace facespan
