#include "facespan/face/cascade.h"

#include <opencv2/objdetect.hpp>

#include "facespan/core/installation.h"

namespace facespan {
namespace {

// As fractions of the box: the means of YuNet's landmarks on the ORL faces.
const Landmarks kUsualPlaces{
    {{0.31F, 0.39F}, {0.69F, 0.39F}, {0.5F, 0.6F}, {0.34F, 0.78F}, {0.66F, 0.78F}}};

}  // namespace

std::vector<Face> Cascade::search(const Image& photo, Search search) const {
  // A classifier keeps its working images inside itself.
  thread_local cv::CascadeClassifier classifier(share_folder() / "face-cascade.xml");
  const bool generous = search == Search::kGenerous;

  const int longest = std::max(photo.cols, photo.rows);
  const Image gray = to_gray(fitted_within(photo, std::clamp(longest, 64, generous ? 2560 : 1280)));
  const float scale = static_cast<float>(longest) / std::max(gray.cols, gray.rows);
  // The cascade's window takes in more than the face, so a close-up needs room around it.
  const int margin = std::min(gray.cols, gray.rows) / 5;
  Image padded;
  cv::copyMakeBorder(gray, padded, margin, margin, margin, margin,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);

  std::vector<cv::Rect> windows;
  std::vector<int> votes;
  classifier.detectMultiScale(padded, windows, votes, 1.1, generous ? 1 : 3);

  std::vector<Face> faces;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Box window = windows[i] - cv::Point(margin, margin);
    Face face{.box = Box(window.tl() * scale, window.br() * scale),
              .confidence = votes[i] / (votes[i] + 4.0F)};
    for (std::size_t j = 0; j < face.landmarks.size(); ++j) {
      face.landmarks[j] = face.box.tl() + kUsualPlaces[j] * face.box.width;
    }
    faces.push_back(face);
  }
  return faces;
}

}  // namespace facespan
