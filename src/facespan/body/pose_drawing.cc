#include "facespan/body/pose_drawing.h"

#include <opencv2/imgproc.hpp>

#include "facespan/body/angles.h"
#include "facespan/core/progress.h"
#include "facespan/media/drawing.h"
#include "facespan/media/video_writer.h"

namespace facespan {
namespace {

const Color kWhite{255, 255, 255};
const Color kBlack{0, 0, 0};
const std::array kSideColors{Color{255, 170, 40}, Color{80, 210, 255}};

constexpr auto kBones =
    std::to_array<std::pair<Keypoint, Keypoint>>({{kEar, kEye},
                                                  {kShoulder, kElbow},
                                                  {kElbow, kWrist},
                                                  {kShoulder, kHip},
                                                  {kHip, kKnee},
                                                  {kKnee, kAnkle},
                                                  {kAnkle, kHeel},
                                                  {kHeel, kToe},
                                                  {kWrist, kInnerKnuckle},
                                                  {kWrist, kOuterKnuckle},
                                                  {kPalm, kForefingerBase},
                                                  {kForefingerBase, kForefingerTip},
                                                  {kPalm, kMiddleFingerBase},
                                                  {kMiddleFingerBase, kMiddleFingerTip}});

void draw_angles(Image& canvas, const Pose& pose, bool in_space, double scale) {
  const Skeleton measured = in_space ? pose.seen_in_space() : pose.seen;
  for (const Side side : kSides) {
    for (const auto& [joint, keypoint] :
         {std::pair(Joint::kKnee, kKnee), {Joint::kElbow, kElbow}}) {
      const double angle = angle_of(measured, side, joint);
      if (std::isnan(angle)) continue;
      // On the side that faces away from the other limb.
      const Point& at = pose.seen.at(side, keypoint);
      const bool leftwards = at.x < pose.estimated.at(opposite(side), keypoint).x;
      const cv::Point2f corner = flat(at) + cv::Point2f(leftwards ? -72 : 12, 10) * scale;
      const int width = std::max(static_cast<int>(2 * scale), 2);
      for (const auto& [color, stroke] :
           {std::pair(kBlack, width + 3), {kSideColors[side], width}}) {
        cv::putText(canvas, fmt::format("{:.0f}", angle), corner, cv::FONT_HERSHEY_SIMPLEX, scale,
                    color, stroke, cv::LINE_AA);
      }
    }
  }
}

}  // namespace

void draw_bones(Image& canvas, const Skeleton& skeleton, int width) {
  const auto draw = [&](const Point& from, const Point& to, const Color& color) {
    if (!is_seen(from) || !is_seen(to)) return;
    cv::line(canvas, flat(from), flat(to), color, width, cv::LINE_AA);
    for (const Point& end : {from, to})
      cv::circle(canvas, flat(end), width, kWhite, cv::FILLED, cv::LINE_AA);
  };
  for (const Keypoint pair : {kShoulder, kHip})
    draw(skeleton.at(kLeftSide, pair), skeleton.at(kRightSide, pair), kWhite);
  for (const Side side : kSides) {
    for (const auto& [from, to] : kBones)
      draw(skeleton.at(side, from), skeleton.at(side, to), kSideColors[side]);
  }
}

Image with_poses(const Image& picture, std::span<const BodyDetection> detections,
                 bool angles_in_space, const Caption& caption) {
  constexpr double kTint = 0.3;
  constexpr float kLeastSideForAngles = 280;  // Pixels. On a smaller body they would hide it.
  Image canvas = to_rgb(picture).clone();
  std::vector<Mark> marks;
  for (const BodyDetection& detection : detections) {
    const auto& [person, moment] = detection;
    marks.push_back({moment.pose.box(), caption ? caption(detection) : person->title(),
                     person->name ? kBlue : kGray});
    cv::fillPoly(canvas, moment.pose.outline, kBlue);
  }
  cv::addWeighted(canvas, kTint, to_rgb(picture), 1 - kTint, 0, canvas);
  for (const BodyDetection& detection : detections) {
    const Pose& pose = detection.moment.pose;
    const float size = std::min<float>(pose.region.side(), std::max(picture.cols, picture.rows));
    draw_bones(canvas, pose.seen, std::max(static_cast<int>(size / 220), 1));
    if (size >= kLeastSideForAngles)
      draw_angles(canvas, pose, angles_in_space, std::max(size / 1000.0, 0.55));
  }
  return annotated(canvas, marks);
}

Image with_poses(const Image& photo, const Footage& footage, bool angles_in_space) {
  Image drawn = photo;
  footage.for_each_frame([&](std::span<const BodyDetection> detections) {
    drawn = with_poses(photo, detections, angles_in_space);
  });
  return drawn;
}

void write_with_poses(const Path& source, const Footage& footage, const Path& copy,
                      bool angles_in_space, const Overlay& overlay, const Caption& caption) {
  VideoReader video(source);
  VideoWriter writer(copy, video);
  Progress progress(fmt::format("Drawing {}", copy.filename()),
                    std::llround(video.seconds() * video.frame_rate()));
  // Copies the frames up to that of the detections, or with none, all the rest.
  const auto copy_until = [&](std::span<const BodyDetection> detections) {
    while (std::optional<Frame> frame = video.next()) {
      const bool is_theirs = !detections.empty() && frame->number == detections[0].moment.frame;
      if (is_theirs) frame->image = with_poses(frame->image, detections, angles_in_space, caption);
      writer.write(overlay ? overlay(*frame) : frame->image, frame->shown);
      progress.advance();
      if (is_theirs) return;
    }
  };
  footage.for_each_frame(copy_until);
  copy_until({});
  writer.finish();
}

}  // namespace facespan
