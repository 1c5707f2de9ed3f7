#include "facespan/sport/flight.h"

#include "facespan/sport/median.h"

namespace facespan {

Flight::Flight(std::vector<BallDetection> detections)
    : detections_(std::move(detections)),
      middle_((first().time + last().time) / 2),
      duration_(std::max(last().time - first().time, 1e-6)) {
  const double count = detections_.size();
  double radius = 0;
  cv::Point2f reached = first().disc.centre;
  for (const auto& [frame, time, disc] : detections_) {
    origin_ += cv::Point2d(disc.centre) / count;
    radius += disc.radius / count;
    // In strides, as jitter would add up over many short steps.
    if (cv::norm(disc.centre - reached) > disc.radius || frame == last().frame)
      length_ += cv::norm(disc.centre - std::exchange(reached, disc.centre)) / disc.radius;
  }

  // Multiplied by the distance, each equation is linear in x_, y_, radius_ and recession_.
  using Row = cv::Vec<double, 8>;
  cv::Matx<double, 8, 8> products;
  Row sums;
  const auto add = [&](const Row& row, double value) {
    products += row * row.t();
    sums += value * row;
  };
  for (const auto& [frame, time, disc] : detections_) {
    const double t = (time - middle_) / duration_;
    const cv::Point2d at = cv::Point2d(disc.centre) - origin_;
    add({1, t, t * t, 0, 0, 0, 0, -t * at.x}, at.x);
    add({0, 0, 0, 1, t, t * t, 0, -t * at.y}, at.y);
    add({0, 0, 0, 0, 0, 0, 1, -t * disc.radius}, disc.radius);
  }
  // A short stretch cannot bend or recede much. Only a tilted camera bends it sideways.
  constexpr double kNoise = 0.1;  // Of a place, in radii.
  const double way = std::max(length_, 0.1);
  products(2, 2) += std::pow(kNoise / (0.02 * way), 2);
  products(5, 5) += std::pow(kNoise / (0.1 * way * way), 2);
  products(7, 7) += std::pow(kNoise * radius / std::min(0.01 * way, 0.3), 2);
  const Row fit = products.solve(sums, cv::DECOMP_LU);
  x_ = {fit[0], fit[1], fit[2]};
  y_ = {fit[3], fit[4], fit[5]};
  radius_ = fit[6];
  recession_ = fit[7];
}

Disc Flight::at(double time) const {
  const double t = (time - middle_) / duration_;
  const cv::Vec3d powers(1, t, t * t);
  const double distance = std::max(1 + recession_ * t, 0.2);
  return {origin_ + cv::Point2d(x_.dot(powers), y_.dot(powers)) / distance,
          static_cast<float>(radius_ / distance)};
}

double Flight::confidence() const {
  return median_of(detections_, [](const BallDetection& one) { return one.disc.confidence; });
}

double Flight::gravity() const { return 2 * y_[2] / (duration_ * duration_ * radius_); }

cv::Point3d Flight::velocity(double time, cv::Size2d picture) const {
  const double t = (time - middle_) / duration_;
  const cv::Point2d off_axis = origin_ - cv::Point2d(picture) / 2;
  const cv::Point3d pixels(x_[1] + recession_ * off_axis.x,
                           -(y_[1] + 2 * y_[2] * t + recession_ * off_axis.y),
                           recession_ * kFocalLength * std::max(picture.width, picture.height));
  return pixels / (duration_ * radius_);
}

}  // namespace facespan
