#pragma once

#include <span>

#include "facespan/body/scene.h"

namespace facespan {

constexpr double kGravity = 9.81;     // Metres a second, each second.
constexpr double kBallRadius = 0.12;  // Metres. A child's is a twelfth smaller.
constexpr double kFocalLength = 0.8;  // Of a phone's usual lens, in the picture's longer side.

struct BallDetection {
  Index frame = 0;
  double time = 0;
  Disc disc;
};

// A ball in free fall, as a camera sees it: a parabola, divided by a distance that changes
// steadily. Times are the video's, and places are the view's.
class Flight {
 public:
  // By least squares, to two or more detections in the order of their times.
  explicit Flight(std::vector<BallDetection> detections);

  const std::vector<BallDetection>& detections() const { return detections_; }
  const BallDetection& first() const { return detections_.front(); }
  const BallDetection& last() const { return detections_.back(); }

  Disc at(double time) const;                // Also before and after it was seen.
  double length() const { return length_; }  // Of the way that it was seen to go, in radii.

  double confidence() const;  // The median of its detections'.

  double gravity() const;  // In radii a second, each second.

  // How far its middle is above the line between its ends, in radii.
  double sag() const { return gravity() * duration_ * duration_ / 8; }

  // How many times as fast as life the video runs, if this is a basketball.
  double speed() const { return std::sqrt(gravity() * kBallRadius / kGravity); }

  // In radii a second: to the right, up and away. It takes the camera to be level and to have a
  // phone's usual lens, which matters only as far as the ball flies towards it or away.
  cv::Point3d velocity(double time, cv::Size2d picture) const;

  // From that time to its top, in radii.
  double rise(double time, cv::Size2d picture) const {
    return std::pow(velocity(time, picture).y, 2) / (2 * gravity());
  }

 private:
  std::vector<BallDetection> detections_;
  double length_ = 0;
  double middle_ = 0;    // The time from which the polynomials count,
  double duration_ = 0;  // and their unit of time.
  cv::Point2d origin_;
  cv::Vec3d x_, y_;
  double radius_ = 0;
  double recession_ = 0;  // By what share the distance grows in that unit.
};

// Every run of the scene's balls that falls as a ball does, in the order in which they begin.
std::vector<Flight> find_flights(const Scene& scene);

}  // namespace facespan
