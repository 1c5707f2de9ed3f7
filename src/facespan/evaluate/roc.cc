#include "facespan/evaluate/roc.h"

#include <algorithm>
#include <cmath>

namespace facespan {

std::optional<Roc> Roc::of(std::span<const ScoredPair> pairs) {
  const auto genuine = static_cast<double>(std::ranges::count(pairs, true, &ScoredPair::genuine));
  const double impostors = static_cast<double>(pairs.size()) - genuine;
  if (genuine == 0 || impostors == 0) return std::nullopt;
  std::vector<std::pair<double, bool>> ranked;
  ranked.reserve(pairs.size());
  for (const ScoredPair& pair : pairs) ranked.emplace_back(pair.score, pair.genuine);
  std::ranges::sort(ranked, std::greater());

  Roc roc;
  roc.genuine_ = genuine;
  roc.impostors_ = impostors;
  roc.points_.push_back({INFINITY, 0, 0});
  double true_accepts = 0;
  double false_accepts = 0;
  for (const auto& [score, is_genuine] : ranked) {
    if (is_genuine && score == failing_score(true)) continue;
    ++(is_genuine ? true_accepts : false_accepts);
    if (roc.points_.size() > 1 && roc.points_.back().threshold == score) roc.points_.pop_back();
    roc.points_.push_back({score, false_accepts / impostors, true_accepts / genuine});
  }
  return roc;
}

double Roc::area() const {
  double sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    sum += (points_[i].false_accepts - points_[i - 1].false_accepts) *
           (points_[i].true_accepts + points_[i - 1].true_accepts) / 2;
  }
  return sum;
}

std::vector<Roc::Point>::const_iterator Roc::equal_error_point() const {
  return std::ranges::lower_bound(points_.begin(), points_.end() - 1, 0.0, {}, &Point::excess);
}

double Roc::equal_error_rate() const {
  const auto after = equal_error_point();
  const auto before = after - 1;
  return std::lerp(before->false_accepts, after->false_accepts,
                   before->excess() / (before->excess() - after->excess()));
}

double Roc::equal_error_threshold() const { return equal_error_point()->threshold; }

const Roc::Point& Roc::point_at(double false_accept_rate) const {
  return std::ranges::upper_bound(points_, false_accept_rate, {}, &Point::false_accepts)[-1];
}

double Roc::true_accepts_at(double false_accept_rate) const {
  return point_at(false_accept_rate).true_accepts;
}

Curve Roc::curve() const {
  Curve result{.impostors = impostors_};
  for (const double rate : false_accept_grid()) {
    result.false_accepts.push_back(rate);
    result.true_accepts.push_back(point_at(rate).true_accepts);
    result.thresholds.push_back(point_at(rate).threshold);
  }
  return result;
}

Curve Roc::points() const {
  constexpr double kLeastStep = 1.02;
  Curve result{.impostors = impostors_};
  const Point* last = nullptr;
  for (const Point& point : points_) {
    if (last && &point != &points_.back() &&
        point.false_accepts <= kLeastStep * last->false_accepts &&
        kLeastStep * (1 - point.true_accepts) >= 1 - last->true_accepts)
      continue;
    last = &point;
    result.false_accepts.push_back(point.false_accepts);
    result.true_accepts.push_back(point.true_accepts);
    result.thresholds.push_back(point.threshold);
  }
  return result;
}

double Roc::best_threshold() const {
  const auto best =
      std::ranges::max_element(points_.begin() + 1, points_.end(), {}, [](const Point& point) {
        return std::isfinite(point.threshold) ? point.true_accepts - point.false_accepts : -2;
      });
  const auto next = best + 1;
  const bool has_gap = next != points_.end() && std::isfinite(next->threshold);
  return has_gap ? (best->threshold + next->threshold) / 2 : best->threshold;
}

double Roc::slope_at(double false_accept_rate) const {
  const double low = false_accept_rate / 2;
  const double high = std::min(3 * low, 1.0);
  return low > 0 ? (true_accepts_at(high) - true_accepts_at(low)) / (high - low) : 0;
}

// A pair's term is the share of those of the other kind that it is in order with (DeLong, 1988).
ClusteredMean Roc::area_terms(std::span<const ScoredPair> pairs) const {
  const double whole = area();
  ClusteredMean terms;
  for (const ScoredPair& pair : pairs) {
    double in_order = 0;
    if (!pair.genuine || pair.score != failing_score(true)) {
      const auto at = std::ranges::lower_bound(points_.begin() + 1, points_.end(), pair.score,
                                               std::greater(), &Point::threshold);
      in_order = pair.genuine ? 1 - (at[-1].false_accepts + at->false_accepts) / 2
                              : (at[-1].true_accepts + at->true_accepts) / 2;
    }
    // Each kind has half the weight, but its deviations move the area in full.
    const double weight = 0.5 / (pair.genuine ? genuine_ : impostors_);
    terms.add(pair.first.person, pair.second.person, weight * (2 * in_order - whole), weight);
  }
  return terms;
}

ClusteredMean Roc::equal_error_terms(std::span<const ScoredPair> pairs) const {
  const double threshold = equal_error_threshold();
  const double slope = slope_at(equal_error_rate());
  ClusteredMean terms;
  for (const ScoredPair& pair : pairs) {
    const double weight = (pair.genuine ? 1 / genuine_ : slope / impostors_) / (1 + slope);
    const bool is_wrong = (pair.score >= threshold) != pair.genuine;
    terms.add(pair.first.person, pair.second.person, is_wrong ? weight : 0, weight);
  }
  return terms;
}

// An impostor who passes raises the threshold, and so costs true accepts.
ClusteredMean Roc::true_accept_terms(std::span<const ScoredPair> pairs,
                                     double false_accept_rate) const {
  const Point& point = point_at(false_accept_rate);
  const double slope = slope_at(std::max(false_accept_rate, 1 / impostors_));
  ClusteredMean terms;
  for (const ScoredPair& pair : pairs) {
    const double passes =
        pair.score >= point.threshold && pair.score != failing_score(true) ? 1 : 0;
    terms.add(
        pair.first.person, pair.second.person,
        pair.genuine ? passes / genuine_ : slope * (point.false_accepts - passes) / impostors_,
        pair.genuine ? 1 / genuine_ : 0);
  }
  return terms;
}

bool Decisions::judge(const ScoredPair& pair, double threshold) {
  const bool right = (pair.score >= threshold) == pair.genuine;
  ++(pair.genuine ? genuine : impostors);
  if (!right) ++(pair.genuine ? false_rejects : false_accepts);
  return right;
}

std::optional<double> threshold_from_other_folds(std::span<const ScoredPair> pairs, int fold) {
  std::vector<ScoredPair> others;
  for (const ScoredPair& pair : pairs) {
    if (pair.fold != fold && pair.fold >= 0) others.push_back(pair);
  }
  const std::optional<Roc> roc = Roc::of(others);
  return roc ? std::optional(roc->best_threshold()) : std::nullopt;
}

std::optional<double> threshold_at_rate(std::span<const ScoredPair> pairs, double rate) {
  std::vector<double> impostors;
  for (const ScoredPair& pair : pairs) {
    if (!pair.genuine && pair.score != failing_score(false)) impostors.push_back(pair.score);
  }
  if (impostors.empty()) return std::nullopt;
  const auto allowed =
      static_cast<std::size_t>(rate * static_cast<double>(impostors.size()) + 1e-9);
  const auto refused = impostors.begin() + std::min(allowed, impostors.size() - 1);
  std::ranges::nth_element(impostors, refused, std::greater());
  double lowest = INFINITY;
  for (const ScoredPair& pair : pairs) {
    if (pair.score > *refused) lowest = std::min(lowest, pair.score);
  }
  // With no score above it, a step that is still seen once the threshold is printed.
  return std::isfinite(lowest) ? lowest : *refused + 1e-6 * std::max(std::abs(*refused), 1e-6);
}

Curve within_reach(const Curve& curve, bool from_zero) {
  Curve result{.impostors = curve.impostors};
  for (std::size_t i = 0; i < curve.thresholds.size(); ++i) {
    const bool is_shown = curve.false_accepts[i] * curve.impostors >= 1 - 1e-9;
    if (!is_shown && (i > 0 || !from_zero)) continue;
    result.false_accepts.push_back(is_shown ? curve.false_accepts[i] : 0);
    result.true_accepts.push_back(curve.true_accepts[i]);
    result.thresholds.push_back(curve.thresholds[i]);
  }
  return result;
}

std::span<const double> false_accept_grid() {
  static const std::vector<double> kGrid = [] {
    std::vector<double> rates;
    for (int step = -40; step < -14; ++step) rates.push_back(std::pow(10, step / 10.0));
    for (int percent = 4; percent <= 100; percent += percent < 20 ? 1 : 2)
      rates.push_back(percent / 100.0);
    return rates;
  }();
  return kGrid;
}

}  // namespace facespan
