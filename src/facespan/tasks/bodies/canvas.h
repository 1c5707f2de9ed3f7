#pragma once

#include "facespan/body/skeleton.h"
#include "facespan/sport/shots.h"

namespace facespan {

// A frame, or a part of it, to draw bodies and shots on. Lines are drawn after enlarging, so that
// they are sharp on a small player too.
class Canvas {
 public:
  explicit Canvas(const Image& frame) : image(to_rgb(frame).clone()) {}

  // Shows at least `area` with a margin, and as little as it can from outside the frame.
  Canvas(const Image& frame, Box area, cv::Size size);

  void draw(Skeleton skeleton);
  void draw_rim(const Box& box);
  void draw_ball(const Disc& ball, const Viewpoint& viewpoint);
  void draw_way(const Shot& shot, const Viewpoint& viewpoint, double until);

  Image image;

 private:
  cv::Point2f place_of(cv::Point2f pixel) const { return (pixel - corner_) * scale_; }
  void draw_oval(const Box& box, const cv::Scalar& color);

  float scale_ = 1;
  cv::Point2f corner_;
};

// In the frame of that viewpoint.
Box box_around(const Disc& ball, const Viewpoint& viewpoint);

// Gives `take` each frame up to the one of that number.
void read_frames_until(const Path& video, Index last,
                       const std::function<void(const Frame&)>& take);

}  // namespace facespan
