#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "facespan/core/matrix.h"

namespace facespan {

using Seed = std::uint64_t;
using Random = std::mt19937_64;

// One of many independent streams under a seed. Parallel work takes a stream per item, so that its
// result does not depend on which thread ran what.
Random random_stream(Seed seed, std::uint64_t stream = 0);

// 0 .. count - 1 in random order.
std::vector<Index> permutation(Index count, Random& random);

}  // namespace facespan
