#include "facespan/learn/optimizers.h"

#include <deque>
#include <optional>
#include <ranges>

#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// Walks from point to point, and knows the cost and the gradient where it stands.
class Descent {
 public:
  Descent(const Objective& objective, Vector& point)
      : objective_(objective), point_(point), gradient_(point.size()) {
    cost_ = objective_(point_, gradient_);
  }

  const Vector& gradient() const { return gradient_; }

  // Whether several moves in a row have gained no more than single precision can tell.
  bool stalled() const { return idle_moves_ >= 3; }

  // Moves along `direction`, trying `step` first, to where the cost has fallen enough and at most
  // `flatness` of the slope is left: the strong Wolfe conditions. Returns the step taken, which is
  // zero if none lowers the cost.
  double move(const Vector& direction, double step, double flatness) {
    const Probe start{0, cost_, gradient_.dot(direction)};
    if (!(start.slope < 0)) return 0;
    Probe low = start;
    std::optional<Probe> high;
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Probe probe = probe_at(direction, step);
      const bool fell =
          probe.cost <= start.cost + 1e-4 * step * start.slope && probe.cost < low.cost;
      if (!fell) {
        high = probe;
      } else if (std::abs(probe.slope) <= -flatness * start.slope) {
        return accept(probe);
      } else {
        if (probe.slope * (probe.step - low.step) > 0) high = low;
        low = probe;
      }
      step = high ? interpolate(low, *high) : extrapolate(start, low);
    }
    return low.step > 0 ? accept(probe_at(direction, low.step)) : 0;
  }

 private:
  struct Probe {
    double step;
    double cost;
    double slope;
  };

  // The lowest point of the parabola through both, kept away from either.
  static double interpolate(const Probe& low, const Probe& high) {
    const double fall = -low.slope * (high.step - low.step);
    const double share = fall / (2 * (high.cost - low.cost + fall));
    return std::lerp(low.step, high.step, std::isfinite(share) ? std::clamp(share, 0.1, 0.9) : 0.1);
  }

  // Where the slope would reach zero if it went on changing as it has.
  static double extrapolate(const Probe& start, const Probe& low) {
    const double factor = low.slope > start.slope ? start.slope / (start.slope - low.slope) : 10;
    return low.step * std::clamp(factor, 1.1, 10.0);
  }

  Probe probe_at(const Vector& direction, double step) {
    trial_point_ = point_ + static_cast<float>(step) * direction;
    trial_gradient_.resize(point_.size());
    const double cost = objective_(trial_point_, trial_gradient_);
    return {step, cost, trial_gradient_.dot(direction)};
  }

  double accept(const Probe& last) {
    idle_moves_ = cost_ - last.cost <= 1e-6 * std::abs(cost_) ? idle_moves_ + 1 : 0;
    cost_ = last.cost;
    point_.swap(trial_point_);
    gradient_.swap(trial_gradient_);
    return last.step;
  }

  const Objective& objective_;
  Vector& point_;
  Vector gradient_;
  double cost_ = 0;
  Vector trial_point_;
  Vector trial_gradient_;
  int idle_moves_ = 0;
};

// One past move of L-BFGS, and how it changed the gradient.
struct Secant {
  Vector move;
  Vector change;
  float curvature;
};

Vector lbfgs_direction(const std::deque<Secant>& newest_first, const Vector& gradient) {
  if (newest_first.empty()) return -gradient.normalized();
  Vector direction = -gradient;
  std::vector<float> shares;
  for (const Secant& secant : newest_first) {
    shares.push_back(secant.move.dot(direction) / secant.curvature);
    direction -= shares.back() * secant.change;
  }
  direction *= newest_first.front().curvature / newest_first.front().change.squaredNorm();
  for (const Secant& secant : newest_first | std::views::reverse) {
    direction += (shares.back() - secant.change.dot(direction) / secant.curvature) * secant.move;
    shares.pop_back();
  }
  return direction;
}

}  // namespace

void minimize_by_conjugate_gradient(const Objective& objective, Vector& point,
                                    const Proceed& proceed) {
  Descent descent(objective, point);
  Vector direction = -descent.gradient();
  double step = 1 / (1 + direction.norm());
  while (true) {
    const Vector before = descent.gradient();
    const double slope = before.dot(direction);
    step = descent.move(direction, step, 0.3);
    if (step == 0 || !proceed() || descent.stalled()) return;
    const Vector& gradient = descent.gradient();
    const float memory = std::max(0.0F, gradient.dot(gradient - before) / before.squaredNorm());
    direction = memory * direction - gradient;
    if (gradient.dot(direction) >= 0) direction = -gradient;
    step *= std::min(slope / gradient.dot(direction), 10.0);
  }
}

void minimize_by_lbfgs(const Objective& objective, Vector& point, const Proceed& proceed) {
  constexpr std::size_t kMemory = 10;
  Descent descent(objective, point);
  std::deque<Secant> newest_first;
  while (true) {
    const Vector before = descent.gradient();
    const Vector direction = lbfgs_direction(newest_first, before);
    const auto step = static_cast<float>(descent.move(direction, 1, 0.9));
    if (step == 0 || !proceed() || descent.stalled()) return;
    Secant secant{.move = step * direction, .change = descent.gradient() - before};
    secant.curvature = secant.move.dot(secant.change);
    if (secant.curvature > 0) newest_first.push_front(std::move(secant));
    if (newest_first.size() > kMemory) newest_first.pop_back();
  }
}

Tensors Adam::save() const {
  Tensors tensors;
  tensors.put("mean", mean_);
  tensors.put("square", square_);
  tensors.put_number("steps", steps_);
  return tensors;
}

Adam Adam::load(const Tensors& tensors, Index size) {
  Adam adam(size);
  adam.mean_ = tensors.vector("mean", size);
  adam.square_ = tensors.vector("square", size);
  adam.steps_ = tensors.integer("steps", 0, 1 << 30);
  return adam;
}

float Adam::begin_step(float learning_rate) {
  ++steps_;
  return static_cast<float>(learning_rate *
                            std::sqrt(1 - std::pow(loops::kAdamSquareDecay, steps_)) /
                            (1 - std::pow(loops::kAdamMeanDecay, steps_)));
}

void Adam::move(Vector& point, Index start, VectorView gradient, float rate) {
  loops::adam(gradient.size(), &point(start), &mean_(start), &square_(start), gradient.data(),
              rate);
}

}  // namespace facespan
