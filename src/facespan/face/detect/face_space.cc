#include "facespan/face/detect/face_space.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/advice.h"
#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/face/detect/cascade.h"
#include "facespan/face/detect/skin.h"

namespace facespan {
namespace {

// By default the smallest window is the model's own, or in a large photo this share of its length.
constexpr double kSmallestShare = 1.0 / 40;
constexpr double kMostLevelPixels = 50e6;

cv::Mat picture_of(VectorView pixels, cv::Size size) {
  cv::Mat picture(size, CV_32F);
  std::copy_n(pixels.data(), pixels.size(), picture.ptr<float>());
  return picture;
}

// Each window's sum, from an integral image.
cv::Mat window_sums(const cv::Mat& integral, cv::Size window) {
  const cv::Rect corners({0, 0}, integral.size() - window);
  const cv::Point across(window.width, 0);
  const cv::Point down(0, window.height);
  cv::Mat sums = integral(corners + across + down) - integral(corners + across) -
                 integral(corners + down) + integral(corners);
  sums.convertTo(sums, CV_32F);
  return sums;
}

// The score of a training picture if the axes explained none of it, as a scale for the others.
double usual_score(const FaceSpace& space) {
  const double per_pixel = space.variance / space.mean.size();
  const double of_mean = (space.mean.array() - space.mean.mean()).square().mean();
  return per_pixel * std::sqrt(space.variance) / (of_mean + per_pixel);
}

}  // namespace

FaceSpaceDetector::FaceSpaceDetector(const FaceSpace& space, const SearchOptions& options)
    : Detector(options),
      mean_(picture_of(space.mean, space.window)),
      usual_score_(usual_score(space)) {
  for (const auto axis : space.axes.rowwise()) axes_.push_back(picture_of(axis, space.window));
}

cv::Mat FaceSpaceDetector::scores(const Image& gray) const {
  cv::Mat pixels;
  gray.convertTo(pixels, CV_32F, 1.0 / 255);
  const auto correlation = [&](const cv::Mat& kernel) {
    cv::Mat products;
    cv::matchTemplate(pixels, kernel, products, cv::TM_CCORR);
    return products;
  };
  cv::Mat integral;
  cv::Mat integral_of_squares;
  cv::integral(pixels, integral, integral_of_squares, CV_64F, CV_64F);
  const auto area = static_cast<double>(mean_.total());
  const cv::Mat level = window_sums(integral, mean_.size()) / area;
  const cv::Mat squares = window_sums(integral_of_squares, mean_.size());
  const cv::Mat variance = cv::max(squares / area - level.mul(level), 1e-6);

  // The axes are orthonormal, so the error is the squared distance less each squared coordinate.
  cv::Mat distance = cv::max(squares - 2 * correlation(mean_) + mean_.dot(mean_), 0);
  cv::Mat error = distance.clone();
  for (const cv::Mat& axis : axes_) {
    const cv::Mat coordinate = correlation(axis) - axis.dot(mean_);
    error -= coordinate.mul(coordinate);
  }
  cv::sqrt(distance, distance);
  return cv::Mat(cv::max(error, 0) / area).mul(distance) / variance;
}

// The places at which a window of `size` pixels scores better than its neighbours.
std::vector<Face> FaceSpaceDetector::candidates(const Image& gray, const Image& skin,
                                                double size) const {
  const float scale = static_cast<float>(size) / std::max(mean_.cols, mean_.rows);
  const cv::Size shrunk(cvRound(gray.cols / scale), cvRound(gray.rows / scale));
  if (shrunk.width < mean_.cols || shrunk.height < mean_.rows) return {};
  cv::Mat_<float> score = scores(resized(gray, shrunk));
  const auto box_at = [&](int x, int y) {
    return Box(x * scale, y * scale, mean_.cols * scale, mean_.rows * scale);
  };
  for (int y = 0; y < score.rows && !skin.empty(); ++y) {
    for (int x = 0; x < score.cols; ++x) {
      const Box box = box_at(x, y);
      if (skin.at<uchar>(cv::Point((box.tl() + box.br()) / 2)) == 0) score(y, x) = FLT_MAX;
    }
  }
  cv::Mat least_nearby;
  cv::erode(score, least_nearby, cv::Mat::ones(5, 5, CV_8U));
  std::vector<cv::Point> places;
  cv::findNonZero((score <= least_nearby) & (score < 100 * usual_score_), places);
  std::vector<Face> faces;
  for (const cv::Point& place : places) {
    const Box box = box_at(place.x, place.y);
    const double confidence = usual_score_ / (usual_score_ + score(place));
    faces.push_back({box, static_cast<float>(confidence), cascade_landmarks(box)});
  }
  return faces;
}

std::vector<Face> FaceSpaceDetector::search(const Image& photo, const SearchPlan& plan) const {
  const SearchOptions& wanted = options();
  const double own = std::max(mean_.cols, mean_.rows);
  const double longest = std::max(photo.cols, photo.rows);
  const double largest = wanted.max_size > 0 ? std::min<double>(wanted.max_size, longest) : longest;
  const double smallest = wanted.min_size > 0
                              ? wanted.min_size
                              : std::min(std::max(own, longest * kSmallestShare), largest);
  if (photo.total() * std::pow(own / smallest, 2) > kMostLevelPixels) {
    throw InputError("a window of {} pixels is too small to slide over a {} x {} photo; raise {}",
                     cvRound(smallest), photo.cols, photo.rows, option_text("min_size"));
  }
  const Image gray = to_gray(photo);
  const Image skin = wanted.skin ? filtered_skin_mask(skin_mask(photo)) : Image();
  const int sizes = cvFloor(std::log(largest / smallest) / std::log(wanted.step) + 1e-6) + 1;
  std::vector<Face> all;
  parallel_stream(
      std::max(sizes, 0),
      [&](Index i) { return candidates(gray, skin, smallest * std::pow(wanted.step, i)); },
      [&](Index, const std::vector<Face>& found) {
        all.insert(all.end(), found.begin(), found.end());
      });
  std::ranges::stable_sort(all, std::greater(), &Face::confidence);

  const float least = wanted.count > 0 ? 0 : plan.lenient ? 0.55F : 0.65F;
  std::vector<Face> faces;
  for (const Face& candidate : all) {
    if (candidate.confidence < least || (wanted.count > 0 && std::ssize(faces) == wanted.count))
      break;
    const auto collides = [&](const Face& face) {
      return (candidate.box & face.box).area() >
             0.25F * std::min(candidate.box.area(), face.box.area());
    };
    if (std::ranges::none_of(faces, collides)) faces.push_back(candidate);
  }
  return faces;
}

}  // namespace facespan
