#include "facespan/learn/net_cost.h"

#include <algorithm>

#include "facespan/core/parallel.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

LossSums of_blocks(const NetCost& cost, const Vector& parameters, std::span<const Index> rows,
                   Vector* gradient) {
  LossSums sums;
  while (!rows.empty()) {
    const auto block = rows.first(std::min(NetCost::kBlock, std::ssize(rows)));
    rows = rows.subspan(block.size());
    MiniBatch batch = cost.labels_of(block);
    batch.inputs.resize(std::ssize(block), cost.samples.cols());
    cost.gather(block, 0, batch.inputs);
    sums += cost.perceptron.assess(parameters, batch, gradient);
  }
  return sums;
}

}  // namespace

// The rows are cut into the same parts on any number of threads, so the sums come out the same.
LossSums NetCost::of(const Vector& parameters, std::span<const Index> rows,
                     Vector* gradient) const {
  const Index count = std::ssize(rows);
  const Index parts = std::clamp<Index>(count / (2 * kBlock), 1, 8);
  if (gradient != nullptr) gradient->setZero(parameters.size());
  if (parts == 1) return of_blocks(*this, parameters, rows, gradient);

  std::vector<LossSums> part_sums(parts);
  std::vector<Vector> gradients(parts, gradient != nullptr ? *gradient : Vector());
  parallel_for(parts, [&](Index part) {
    const Index start = count * part / parts;
    part_sums[part] =
        of_blocks(*this, parameters, rows.subspan(start, count * (part + 1) / parts - start),
                  gradient != nullptr ? &gradients[part] : nullptr);
  });
  LossSums total;
  for (Index part = 0; part < parts; ++part) {
    total += part_sums[part];
    if (gradient != nullptr) *gradient += gradients[part];
  }
  return total;
}

MiniBatch NetCost::labels_of(std::span<const Index> rows) const {
  MiniBatch batch{.weights = weights(rows)};
  for (const Index row : rows) batch.labels.push_back(labels.of_row[row]);
  return batch;
}

void NetCost::gather(std::span<const Index> rows, Index first, Eigen::Ref<Matrix> inputs) const {
  for (Index i = 0; i < std::ssize(rows); ++i) {
    loops::center(inputs.cols(), inputs.row(i).data(), samples.row(rows[i]).data() + first,
                  mean.data() + first, 1);
  }
}

}  // namespace facespan
