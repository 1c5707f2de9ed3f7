#include "facespan/core/random.h"

#include <algorithm>
#include <numeric>

namespace facespan {

Random random_stream(Seed seed, std::uint64_t stream) {
  std::seed_seq words{seed, seed >> 32U, stream, stream >> 32U};  // It takes 32 bits of each.
  return Random(words);
}

std::vector<Index> permutation(Index count, Random& random) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  return order;
}

}  // namespace facespan
