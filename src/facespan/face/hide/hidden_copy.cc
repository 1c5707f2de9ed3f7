#include "facespan/face/hide/hidden_copy.h"

#include <opencv2/imgproc.hpp>

#include "facespan/face/track/track.h"

namespace facespan {
namespace {

bool is_doubtful(const Mask& mask) {
  return mask.reason == Mask::Reason::kDoubtful ||
         (mask.reason == Mask::Reason::kUnknown && mask.confidence < Track::kSureConfidence);
}

void uncover(const Image& original, const Box& face, Image& copy) {
  const cv::RotatedRect oval((face.tl() + face.br()) / 2, face.size() * 1.25F, 0);
  const cv::Rect area = oval.boundingRect() & cv::Rect({0, 0}, copy.size());
  if (area.empty()) return;
  Image inside = Image::zeros(area.size(), CV_8U);
  cv::ellipse(inside, {oval.center - cv::Point2f(area.tl()), oval.size, 0}, 255, cv::FILLED);
  original(area).copyTo(copy(area), inside);
}

}  // namespace

Image hidden_copy(const Image& picture, const Masks& masks, Cover cover, TimeSpan shown) {
  std::vector<Box> doubtful;
  std::vector<Box> sure;
  for (const Mask& mask : masks.hidden) {
    if (mask.is_in(shown))
      (is_doubtful(mask) ? doubtful : sure).push_back(mask.box_at(shown.start));
  }
  if (doubtful.empty() && sure.empty()) return picture;
  if (doubtful.empty()) return covered(picture, sure, cover);
  Image copy = covered(picture, doubtful, cover);
  for (const Mask& mask : masks.visible) {
    if (mask.is_in(shown) && mask.reason != Mask::Reason::kNotAFace)
      uncover(picture, mask.box_at(shown.start), copy);
  }
  return sure.empty() ? copy : covered(copy, sure, cover);
}

}  // namespace facespan
