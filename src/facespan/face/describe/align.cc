#include "facespan/face/describe/align.h"

#include <complex>
#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

// A point is a complex number, so that turning and scaling are one multiplication.
using Points = Eigen::Vector<std::complex<double>, 5>;

Points to_complex(std::span<const cv::Point2f> points) {
  return Points::NullaryExpr(
      [&](Index i) { return std::complex<double>(points[i].x, points[i].y); });
}

}  // namespace

Image aligned(const Image& photo, const Landmarks& landmarks, std::span<const cv::Point2f> places,
              cv::Size size, Border border) {
  const Points from = to_complex(landmarks);
  const Points to = to_complex(places);
  const Points spread = from.array() - from.mean();
  const std::complex<double> turn = spread.dot(to) / spread.squaredNorm();  // By least squares.
  const std::complex<double> shift = to.mean() - turn * from.mean();

  // A warp reads four pixels for each that it writes, so a large face would keep its noise and
  // gain moiré. It is warped at a multiple of the size instead, and averaged down.
  const int multiple = std::clamp(cvRound(1 / std::abs(turn)), 1, 8);
  const double inset = (multiple - 1) / 2.0;
  const cv::Matx23d warp = multiple * cv::Matx23d(turn.real(), -turn.imag(), shift.real(),  //
                                                  turn.imag(), turn.real(), shift.imag()) +
                           cv::Matx23d(0, 0, inset, 0, 0, inset);

  // Only the part that is read, since OpenCV cannot warp a photo with a side past 32,767 pixels.
  const int reach = cvCeil(2 * std::max(size.width, size.height) / std::abs(turn));
  const cv::Point middle(cvRound(from.mean().real()), cvRound(from.mean().imag()));
  const cv::Rect part = cv::Rect(middle.x - reach, middle.y - reach, 2 * reach, 2 * reach) &
                        cv::Rect({0, 0}, photo.size());
  Image crop = Image::zeros(size * multiple, photo.type());
  if (!part.empty()) {
    cv::warpAffine(photo(part), crop, warp * cv::Matx33d(1, 0, part.x, 0, 1, part.y, 0, 0, 1),
                   crop.size(), cv::INTER_LINEAR,
                   border == Border::kBlack ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE);
  }
  return resized(crop, size);
}

Image aligned_face(const Image& photo, const Face& face, int side, Border border) {
  if (face.landmarks == Landmarks()) return resized(photo, {side, side});  // It is a crop already.
  return aligned(photo, face.landmarks, face_of_crop({side, side}).landmarks, {side, side}, border);
}

Face face_of_crop(cv::Size crop) {
  const auto side = static_cast<float>(crop.height);
  const cv::Point2f corner((crop.width - side) / 2, 0);
  Face face{
      .box = Box(0.18F * side, 0.16F * side, 0.64F * side, 0.84F * side) + corner,
      .confidence = 1,
      .landmarks = {
          {{0.342F, 0.461F}, {0.657F, 0.461F}, {0.5F, 0.64F}, {0.371F, 0.824F}, {0.631F, 0.824F}}}};
  for (cv::Point2f& place : face.landmarks) place = place * side + corner;
  return face;
}

}  // namespace facespan
