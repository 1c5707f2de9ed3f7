#pragma once

#include <functional>

#include "facespan/core/matrix.h"
#include "facespan/learn/tensors.h"

namespace facespan {

// Returns the cost at `point`, and writes its gradient.
using Objective = std::function<double(const Vector& point, Vector& gradient)>;

// Called after each iteration, whose last call of the objective was at the point that it reached.
// Returns whether to go on.
using Proceed = std::function<bool()>;

// These move `point` downhill, by line searches, until the cost stops falling or `proceed` says so.
// Polak and Ribière's conjugate gradient (1969), and L-BFGS (Liu and Nocedal, 1989).
void minimize_by_conjugate_gradient(const Objective& objective, Vector& point,
                                    const Proceed& proceed);
void minimize_by_lbfgs(const Objective& objective, Vector& point, const Proceed& proceed);

// Steps scaled by running moments of the gradient (Kingma and Ba, 2015).
class Adam {
 public:
  explicit Adam(Index size) : mean_(Vector::Zero(size)), square_(Vector::Zero(size)) {}

  void step(Vector& point, const Vector& gradient, float learning_rate) {
    move(point, 0, gradient, begin_step(learning_rate));
  }

  // A step in parts, which threads may take side by side: the rate that begin_step() returns, and
  // the gradient of the parameters from `start` on.
  float begin_step(float learning_rate);
  void move(Vector& point, Index start, VectorView gradient, float rate);

  Tensors save() const;
  static Adam load(const Tensors& tensors, Index size);

 private:
  Vector mean_;
  Vector square_;
  int steps_ = 0;
};

// Rounds to zero what is under a ten-millionth of `scale`. Values that decay would otherwise
// become subnormal, on which processors work many times more slowly.
inline float flush_tiny(float value, float scale) { return (value + scale) - scale; }

}  // namespace facespan
