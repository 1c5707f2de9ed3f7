#include "facespan/face/describe/face_picture.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

RC_GTEST_PROP(FacePicture, HasTheFaceInItsMiddleWhereverThatLies, ()) {
  const int side = *rc::gen::inRange(30, 200);
  const cv::Size size(side + *rc::gen::inRange(0, 100), side + *rc::gen::inRange(0, 100));
  const cv::Rect box(*rc::gen::inRange(0, size.width - side + 1),
                     *rc::gen::inRange(0, size.height - side + 1), side, side);
  Image photo = Image::zeros(size, CV_8UC1);
  photo(box) = 255;

  const Image picture = face_picture(photo, box);

  RC_ASSERT(picture.size() == cv::Size(112, 112));
  const cv::Moments face = cv::moments(picture);
  RC_ASSERT(std::hypot(face.m10 / face.m00 - 55.5, face.m01 / face.m00 - 55.5) < 3.5);
  const Box shown = cv::boundingRect(picture > 127);
  RC_ASSERT(overlap(face_in_picture({box}, picture_square(box)).box, shown) > 0.93F);
}

TEST(FacePicture, IsBlackBeyondThePhotosEdge) {
  const Image picture = face_picture(Image(300, 300, CV_8UC1, 200), {0, 100, 100, 100});
  // The square has 135 pixels, of which 17.5 lie to the left of the photo.
  EXPECT_EQ(cv::countNonZero(picture.colRange(0, 14)), 0);
  EXPECT_EQ(cv::countNonZero(picture.colRange(16, 112) != 200), 0);
}

}  // namespace
}  // namespace facespan
