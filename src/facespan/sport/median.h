#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace facespan {

// Of the items' values that are not NaN; NaN if there are none.
template <class Items, class Value = std::identity>
double median_of(const Items& items, Value value_of = {}) {
  std::vector<double> values;
  for (const auto& item : items) {
    if (const double value = std::invoke(value_of, item); !std::isnan(value))
      values.push_back(value);
  }
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace facespan
