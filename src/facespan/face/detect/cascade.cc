#include "facespan/face/detect/cascade.h"

#include "facespan/core/installation.h"
#include "facespan/media/opencv_plugin.h"

namespace facespan {

Landmarks cascade_landmarks(const Box& box) {
  // As fractions of the box: the means of YuNet's landmarks on the ORL faces.
  Landmarks landmarks{
      {{0.29F, 0.42F}, {0.71F, 0.42F}, {0.5F, 0.65F}, {0.33F, 0.81F}, {0.67F, 0.81F}}};
  for (cv::Point2f& point : landmarks)
    point = box.tl() + cv::Point2f(point.x * box.width, point.y * box.height);
  return landmarks;
}

std::vector<Face> Cascade::search(const Image& photo, const SearchPlan& plan) const {
  const int longest = std::max(photo.cols, photo.rows);
  const Image gray =
      to_gray(fitted_within(photo, std::clamp(longest, 64, plan.lenient ? 2048 : 1024)));
  const float scale = static_cast<float>(longest) / std::max(gray.cols, gray.rows);
  // The cascade's window takes in more than the face, so a close-up needs room around it.
  const int margin = std::min(gray.cols, gray.rows) / 5;
  Image padded;
  cv::copyMakeBorder(gray, padded, margin, margin, margin, margin,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);

  std::vector<cv::Rect> windows;
  std::vector<int> votes;
  plugin<OpenCvPlugin>().run_cascade(share_folder() / "face-cascade.xml", padded,
                                     plan.lenient ? 1 : 3, windows, votes);

  std::vector<Face> faces;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Box window = windows[i] - cv::Point(margin, margin);
    const Box box(window.tl() * scale, window.br() * scale);
    faces.push_back({box, votes[i] / (votes[i] + 4.0F), cascade_landmarks(box)});
  }
  // It often finds one head at two sizes.
  const std::vector<Face> all = faces;
  std::erase_if(faces, [&](const Face& face) {
    return std::ranges::any_of(all, [&](const Face& other) {
      const float smaller = std::min(face.box.area(), other.box.area());
      return std::pair(other.confidence, other.box.area()) >
                 std::pair(face.confidence, face.box.area()) &&
             (face.box & other.box).area() > 0.6F * smaller && !plan.lenient;
    });
  });
  return faces;
}

}  // namespace facespan
