#include "facespan/report/charts/charts.h"

#include "facespan/report/charts/chart_list.h"

namespace facespan {

std::vector<Chart> charts_of(const Json& document, bool of_people) {
  ChartList list(document, of_people);
  for (const auto add : {add_result_charts, add_group_charts, add_model_charts, add_training_charts,
                         add_curve_charts})
    add(list);
  return std::move(list).charts();
}

}  // namespace facespan
