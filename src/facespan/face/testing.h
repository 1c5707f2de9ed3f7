#pragma once

// For tests: photos of made-up people, with a detector and an encoder that read them at once.

#include <opencv2/imgproc.hpp>

#include "facespan/core/random.h"
#include "facespan/face/describe/analyser.h"
#include "facespan/face/detect/cascade.h"
#include "facespan/face/match/calibration.h"

namespace facespan {

// A face is a square that is fully red. Its green says who it is.
constexpr int kMadeUpPeople = 6;
constexpr int kGreenStep = 30;

inline Image random_pattern(cv::Size size, int cells, int brightest, cv::RNG& random) {
  Image coarse(cells, cells, CV_8U);
  random.fill(coarse, cv::RNG::UNIFORM, 0, brightest);
  return resized(coarse, size);
}

inline Image made_up_photo(std::span<const int> people, cv::RNG& random, int apart = 66) {
  Image photo = to_rgb(random_pattern({240, 160}, 9, 200, random)).clone();
  int left = 30;
  for (const int person : people) {
    const cv::Size size(48, 48);
    Image grain(size, CV_8U);
    random.fill(grain, cv::RNG::UNIFORM, 0, 128);
    Image green;  // With a little of the grain, or a bright face would be too blurred to enrol.
    grain.convertTo(green, CV_8U, 0.125, kGreenStep * person - 8);
    const std::array<Image, 3> planes{Image(size, CV_8U, 255), green,
                                      grain + random_pattern(size, 4, 128, random)};
    cv::merge(planes.data(), planes.size(), photo(cv::Rect({left, random.uniform(35, 75)}, size)));
    left += apart;
  }
  return photo;
}

inline int person_at(const Image& photo, const Box& box) {
  return cvRound(1.0 * photo.at<cv::Vec3b>(cv::Point((box.tl() + box.br()) / 2))[1] / kGreenStep);
}

class SquareDetector : public Detector {
 public:
  std::vector<Face> search(const Image& photo, const SearchPlan& /*plan*/) const override {
    Image red;
    cv::extractChannel(photo, red, 0);
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(red > 240, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    std::vector<Face> faces;
    for (const auto& outline : outlines) {
      const Box box = cv::boundingRect(outline);
      faces.push_back({box, 0.9F, cascade_landmarks(box)});
    }
    return faces;
  }
};

class GreenEncoder : public Encoder {
 public:
  EncoderIdentity identity() const override { return {"green", "green"}; }
  const Calibration* own_calibration() const override { return &calibration_; }

  // Each person has an axis, and each picture of them some noise.
  Vector embed(const Image& photo, const Face& face) const override {
    cv::RNG random(static_cast<std::uint64_t>(cv::sum(photo(face.box))[2]));
    const Vector noise = Vector::NullaryExpr(32, [&] { return random.uniform(-0.1F, 0.1F); });
    return (Vector::Unit(32, person_at(photo, face.box)) + noise).normalized();
  }

 private:
  Calibration calibration_{.spread = 0.1F};
};

inline FaceAnalyser made_up_analyser() {
  return {std::make_shared<SquareDetector>(), std::make_shared<GreenEncoder>()};
}

}  // namespace facespan
