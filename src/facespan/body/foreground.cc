#include "facespan/body/foreground.h"

#include <opencv2/imgproc.hpp>

namespace facespan {
namespace {

constexpr int kLeastDifference = 16;  // Of 255, in any colour. Compression changes less.

std::vector<Box> figures_in(const Image& moving) {
  constexpr int kCoarseSide = 240;
  constexpr double kLeastHeight = 0.04 * kCoarseSide;
  Image coarse = fitted_within(moving, kCoarseSide) > 100;
  const float scale = 1.0F * moving.cols / coarse.cols;
  // Clothes match the background here and there.
  cv::morphologyEx(coarse, coarse, cv::MORPH_CLOSE, Image::ones(7, 3, CV_8U));
  std::vector<std::vector<cv::Point>> borders;
  cv::findContours(coarse, borders, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Box> figures;
  for (const auto& border : borders) {
    const Box box = cv::boundingRect(border);
    const cv::Moments mass = cv::moments(border);
    if (box.height < kLeastHeight || box.height < 0.8 * box.width ||
        mass.m00 < 0.06 * box.height * box.height) {
      continue;
    }
    // About its mass, as a shadow or an arm reaches out to one side.
    const float left = mass.m10 / mass.m00 + 0.5F - box.width / 2;
    figures.emplace_back(cv::Point2f(left, box.y) * scale, box.size() * scale);
  }
  std::ranges::stable_sort(figures, std::greater(), &Box::height);
  return figures;
}

}  // namespace

std::vector<Box> moving_figures(const BackedFrame& backed) {
  if (!backed.background) return {};
  const Image difference = backed.background->difference(backed.steadied());
  Image moving;
  cv::medianBlur(difference > kLeastDifference, moving, 3);  // Edges flicker in thin lines.
  const float scale = 1.0F * backed.frame.image.cols / moving.cols;

  std::vector<Box> figures = figures_in(moving);
  for (Box& box : figures) box = {backed.viewpoint.in_frame(box.tl() * scale), box.size() * scale};
  return figures;
}

}  // namespace facespan
