#include "facespan/tasks/bodies/canvas.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/pose_drawing.h"
#include "facespan/core/progress.h"
#include "facespan/media/drawing.h"

namespace facespan {
namespace {

const Color kBallColor{255, 225, 60};
const Color kRimColor{60, 255, 140};
constexpr int kFineBits = 4;
constexpr float kFine = 1 << kFineBits;

int line_width(const Image& image) { return std::max(image.cols / 500, 2); }

}  // namespace

Canvas::Canvas(const Image& frame, Box area, cv::Size size) {
  const float margin = 0.06F * std::max({area.width, area.height, 20.0F});
  area = {area.tl() - cv::Point2f(margin, margin), area.br() + cv::Point2f(margin, margin)};
  scale_ = std::min(size.width / area.width, size.height / area.height);
  const cv::Size2f shown = cv::Size2f(size) / scale_;
  const auto start = [](float middle, float length, float room) {
    return length < room ? std::clamp(middle - length / 2, 0.0F, room - length)
                         : (room - length) / 2;
  };
  corner_ = {start(area.x + area.width / 2, shown.width, frame.cols),
             start(area.y + area.height / 2, shown.height, frame.rows)};
  const int side = std::max(size.width, size.height);
  const float reach = side / scale_;
  image = Square::upright(corner_ + cv::Point2f(reach, reach) / 2, reach)
              .crop(to_rgb(frame), side)({{}, size});
}

void Canvas::draw(Skeleton skeleton) {
  for (Point& point : skeleton.points) point = Point(place_of(flat(point)));
  draw_bones(image, skeleton, 2);
}

void Canvas::draw_oval(const Box& box, const cv::Scalar& color) {
  cv::ellipse(image, cv::Point(place_of((box.tl() + box.br()) / 2) * kFine),
              cv::Size(box.size() * (scale_ * kFine / 2)), 0, 0, 360, color, line_width(image),
              cv::LINE_AA, kFineBits);
}

void Canvas::draw_rim(const Box& box) { draw_oval(box, kRimColor); }

void Canvas::draw_ball(const Disc& ball, const Viewpoint& viewpoint) {
  draw_oval(box_around(ball, viewpoint), kBallColor);
}

void Canvas::draw_way(const Shot& shot, const Viewpoint& viewpoint, double until) {
  constexpr int kSteps = 48;
  if (until <= shot.shown.start) return;
  std::vector<cv::Point> line;
  const auto add = [&](const Disc& ball) {
    line.emplace_back(place_of(viewpoint.in_frame(ball.centre)) * kFine);
  };
  const double landing = shot.flight ? std::min(until, shot.flight->last().time) : -1;
  for (int i = 0; shot.flight && i <= kSteps; ++i)
    add(shot.flight->at(std::lerp(shot.shown.start, landing, 1.0 * i / kSteps)));
  for (const auto& [frame, time, disc] : shot.way) {
    if (time > landing && time <= until) add(disc);
  }
  if (!line.empty())
    cv::polylines(image, line, false, kBallColor, line_width(image), cv::LINE_AA, kFineBits);
}

Box box_around(const Disc& ball, const Viewpoint& viewpoint) {
  const cv::Point2f half = cv::Point2f(ball.radius, ball.radius) * viewpoint.zoom();
  return {viewpoint.in_frame(ball.centre) - half, viewpoint.in_frame(ball.centre) + half};
}

void read_frames_until(const Path& video, Index last,
                       const std::function<void(const Frame&)>& take) {
  VideoReader reader(video);
  Progress progress(fmt::format("Taking pictures from {}", video.filename()), last + 1);
  for (std::optional<Frame> frame; (frame = reader.next()) && frame->number <= last;
       progress.advance())
    take(*frame);
}

}  // namespace facespan
