#pragma once

#include <optional>
#include <span>
#include <vector>

#include "facespan/learn/net_cost.h"
#include "facespan/learn/optimizers.h"

namespace facespan {

// Steps of Adam or plain gradient descent on a fully connected net.
//
// Nearly all the work is in the first layer, so that is cut into slices of its inputs. A thread
// takes a slice from the product to the update while its gradient is in the cache. The slices do
// not depend on the number of threads, and so neither does the result.
class BatchDescent {
 public:
  // `lambda` weighs the penalty against the mean loss. `cost` must outlive it.
  BatchDescent(const NetCost& cost, bool by_adam, float learning_rate, double lambda);

  // Moves the parameters by the rows' gradient. Returns their sums before that, with the penalty.
  LossSums step(Vector& parameters, std::span<const Index> rows);

 private:
  struct Slice {
    Index first = 0;
    Matrix inputs;    // rows x width
    Matrix signals;   // rows x units: its share of the first layer's.
    Matrix gradient;  // units x width
    double squares = 0;
  };

  Matrix signals_of(const Vector& parameters, std::span<const Index> rows);
  void update(Slice& slice, Vector& parameters, float rate);
  void move(Vector& parameters, Index start, VectorView gradient, float rate);

  const NetCost& cost_;
  std::optional<Adam> adam_;
  float learning_rate_;
  double lambda_;
  std::vector<Slice> slices_;
  Vector gradient_;  // Its first layer's weights are not used.
};

}  // namespace facespan
