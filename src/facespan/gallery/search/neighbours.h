#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"

namespace facespan {

struct Link {
  float similarity = 0;
  int first = 0;
  int second = 0;

  auto operator<=>(const Link&) const = default;
};

// Among up to so many points every pair is tried; among more, an index offers the likely ones.
constexpr Index kMostExactPoints = 20'000;

// Links each of the rows `queries` to those of its `count` nearest among the rows `among`, by the
// dot product, that reach `threshold`. The result does not depend on the number of threads.
std::vector<Link> nearest_links(MatrixView points, std::span<const int> among,
                                std::span<const int> queries, int count, float threshold);

}  // namespace facespan
