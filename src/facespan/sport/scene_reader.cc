#include "facespan/sport/scene_reader.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/stabilizer.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"

namespace facespan {
namespace {

constexpr double kLeastInterval =
    0.022;  // Seconds. Every other frame of 50 or 60 a second will do.

// A frame at the detector's size, to which its viewpoint refers too.
struct WorkingFrame {
  Image picture;
  double time = 0;
  Viewpoint viewpoint;
};

struct Neighbourhood {
  WorkingFrame before, now, after;
  CourtDetector::Found found;
};

// As the camera would have shown it from where it points `now`.
Image aligned(const WorkingFrame& other, const WorkingFrame& now) {
  if (other.viewpoint.view != now.viewpoint.view) return now.picture;
  const auto place_of = [&](cv::Point2f pixel) {
    return other.viewpoint.in_frame(now.viewpoint.in_view(pixel));
  };
  const cv::Point2f far(now.picture.size());
  if (cv::norm(place_of({})) + cv::norm(place_of(far) - far) < 0.5) return other.picture;
  const cv::Point2f origin = place_of({});
  const cv::Point2f across = (place_of({far.x, 0}) - origin) / far.x;
  Image result = now.picture.clone();
  cv::warpAffine(other.picture, result,
                 cv::Matx23f(across.x, -across.y, origin.x, across.y, across.x, origin.y),
                 result.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_TRANSPARENT);
  return result;
}

// In the pixels of a video that is `scale` times as large.
SceneFrame scene_frame_of(const WorkingFrame& frame, CourtDetector::Found found, float scale) {
  const Viewpoint viewpoint = frame.viewpoint.scaled(scale);
  for (std::vector<Disc>* discs : {&found.balls, &found.rims}) {
    for (Disc& disc : *discs) {
      disc.centre = viewpoint.in_view(disc.centre * scale);
      disc.radius *= scale / viewpoint.zoom();
    }
  }
  return {frame.time, viewpoint, std::move(found.balls), std::move(found.rims)};
}

bool is_repeated(const Image& picture, const Image& before) {
  constexpr double kMostNoise = 14;  // Grey levels, in a block of 4 x 4 pixels.
  const auto coarse = [](const Image& image) {
    return quickly_fitted_within(image, std::max(std::max(image.cols, image.rows) / 4, 1));
  };
  return cv::norm(coarse(picture), coarse(before), cv::NORM_INF) < kMostNoise;
}

}  // namespace

Scene scene_of(const Path& video, const CourtDetector& detector) {
  VideoReader reader(video);
  Progress progress(fmt::format("Following the ball in {}", video.filename()),
                    std::llround(reader.seconds() * reader.frame_rate()));
  Scene scene;
  Stabilizer stabilizer;
  // A picture that is shown again has nothing new, and would seem to hold the ball in the air.
  const auto read = [&](const WorkingFrame* before) -> std::optional<WorkingFrame> {
    while (const std::optional<Frame> frame = reader.next()) {
      progress.advance();
      scene.size = frame->image.size();
      scene.frames.push_back({.time = frame->shown.start, .is_skipped = true});
      if (before && frame->shown.start < before->time + kLeastInterval) continue;
      const Image picture = CourtDetector::working_copy(frame->image);
      if (!before || !is_repeated(picture, before->picture))
        return WorkingFrame{picture, frame->shown.start, stabilizer.follow(picture)};
    }
    return std::nullopt;
  };

  std::optional<WorkingFrame> ahead = read(nullptr);
  if (!ahead) return scene;
  const float scale = 1.0F * scene.size.width / ahead->picture.cols;
  WorkingFrame previous = *ahead;
  std::vector<SceneFrame> seen;
  parallel_flow(
      [&]() -> std::optional<Neighbourhood> {
        if (!ahead) return std::nullopt;
        const WorkingFrame now = *ahead;
        ahead = read(&now);
        return Neighbourhood{std::exchange(previous, now), now, ahead.value_or(now)};
      },
      [&](Neighbourhood& one) {
        one.found = detector.find(aligned(one.before, one.now), one.now.picture,
                                  aligned(one.after, one.now));
      },
      [&](const Neighbourhood& one) { seen.push_back(scene_frame_of(one.now, one.found, scale)); });

  auto next = seen.begin();
  Viewpoint viewpoint;
  for (SceneFrame& frame : scene.frames) {
    if (next != seen.end() && next->time == frame.time) {
      viewpoint = next->viewpoint;
      frame = std::move(*next++);
    }
    frame.viewpoint = viewpoint;
  }
  return scene;
}

Scene scene_of(const Image& photo, const CourtDetector& detector) {
  const Image picture = CourtDetector::working_copy(to_rgb(photo));
  return {photo.size(),
          {scene_frame_of({picture}, detector.find(picture, picture, picture),
                          1.0F * photo.cols / picture.cols)}};
}

}  // namespace facespan
