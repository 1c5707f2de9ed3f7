#pragma once

#include <algorithm>
#include <vector>

#include "facespan/media/video.h"

namespace facespan {

// A round thing in a picture: a ball, or a rim.
struct Disc {
  cv::Point2f centre;
  float radius = 0;
  float confidence = 1;  // That it is one, from 0 to 1.
  cv::Point3f colour;    // Of its middle: red, green and blue, from 0 to 255.
};

// Where the camera points in one frame. A view is a stretch of video through which it was
// followed. Places in a view are in the pixels of its first frame.
struct Viewpoint {
  int view = 0;
  bool is_known = true;
  cv::Matx23f to_frame = cv::Matx23f::eye();

  cv::Point2f in_frame(cv::Point2f place) const {
    return to_frame * cv::Vec3f(place.x, place.y, 1);
  }
  cv::Point2f in_view(cv::Point2f pixel) const {
    return to_frame.get_minor<2, 2>(0, 0).inv() * (pixel - in_frame({}));
  }
  float zoom() const { return std::hypot(to_frame(0, 0), to_frame(1, 0)); }

  // For pictures that are so many times as large.
  Viewpoint scaled(float factor) const {
    Viewpoint other = *this;
    other.to_frame(0, 2) *= factor;
    other.to_frame(1, 2) *= factor;
    return other;
  }
};

// What may be a ball or a rim in one frame. Both are in the view.
struct SceneFrame {
  double time = 0;
  Viewpoint viewpoint;
  std::vector<Disc> balls;
  std::vector<Disc> rims;
  bool is_skipped = false;  // It shows little or nothing new, and has neither.
};

struct Scene {
  cv::Size size;
  std::vector<SceneFrame> frames;  // By their numbers.

  // The first that begins then or later, or else the last.
  Index frame_from(double time) const {
    const auto found = std::ranges::lower_bound(frames, time, {}, &SceneFrame::time);
    return std::min(found - frames.begin(), std::ssize(frames) - 1);
  }
};

}  // namespace facespan
