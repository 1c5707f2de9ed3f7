#include "facespan/face/detect/quarter_turns.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

TEST(QuarterTurns, WhatIsFoundInATurnedPhotoComesBackToItsPlace) {
  const cv::Rect patch(5, 8, 12, 7);
  const cv::Point spot(7, 13);
  Image photo = Image::zeros(30, 50, CV_8U);
  photo(patch) = 100;
  photo.at<uchar>(spot) = 255;

  for (const int turns : {1, 2, 3}) {
    const Image turned = quarter_turned(photo, turns);
    cv::Point brightest;
    cv::minMaxLoc(turned, nullptr, nullptr, nullptr, &brightest);
    const Face found{.box = cv::boundingRect(turned), .landmarks = {brightest}};

    const Face face = turned_back(found, turns, photo.size());

    EXPECT_EQ(face.box, Box(patch));
    EXPECT_EQ(face.landmarks[0], cv::Point2f(spot));
  }
}

}  // namespace
}  // namespace facespan
