// Holds our crops and embeddings to those of OpenCV, which publishes the default encoder.

#include "facespan/face/describe/network_encoder.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/face.hpp>

#include "facespan/core/installation.h"
#include "facespan/core/testing.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/match/cohort.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

class AsOpenCv : public ::testing::Test {
 protected:
  void SetUp() override {
    const Path path = library_folder().parent_path() / "test-networks/mobilefacenet.toml";
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "./run test-networks has not been run";
    setenv("XDG_CACHE_HOME", cache_.path().c_str(), 1);
    manifest_ = read_manifest(path);
    opencv_ = cv::FaceRecognizerSF::create(path.parent_path() / manifest_.file, "");
  }

  // A portrait of the cohort at any tilt, in a photo whose edge may cut it.
  std::pair<Image, Face> random_view(double least_scale, double most_scale) {
    const cv::Rect tile(random_.uniform(0, 16) * kCohortSide, 0, kCohortSide, kCohortSide);
    const double scale = random_.uniform(least_scale, most_scale);
    const cv::Point2f middle(80, 90);
    const int side = cvRound(scale * random_.uniform(90, 200));
    cv::Matx23d move = cv::getRotationMatrix2D_(middle, random_.uniform(-40, 40), scale);
    move(0, 2) += side * random_.uniform(0.4, 0.6) - middle.x;
    move(1, 2) += side * random_.uniform(0.4, 0.6) - middle.y;
    Image photo;
    cv::warpAffine(sheet_(tile), photo, move, {side, side}, cv::INTER_CUBIC, cv::BORDER_REFLECT);
    Face face = cohort_face();
    cv::transform(cohort_face().landmarks, face.landmarks, move);
    for (cv::Point2f& point : face.landmarks)
      point += cv::Point2f(random_.gaussian(scale), random_.gaussian(scale));
    return {photo, face};
  }

  // In OpenCV's order of colours.
  Image their_crop(const Image& photo, const Face& face) const {
    cv::Mat_<float> row = cv::Mat_<float>::zeros(1, 15);
    std::ranges::copy(face.landmarks, reinterpret_cast<cv::Point2f*>(&row(4)));
    Image crop;
    opencv_->alignCrop(swapped(photo), row, crop);
    return crop;
  }

  static Image swapped(const Image& image) {
    Image result;
    cv::cvtColor(image, result, cv::COLOR_RGB2BGR);
    return result;
  }

  ScratchFolder cache_;
  Manifest manifest_;
  cv::Ptr<cv::FaceRecognizerSF> opencv_;
  Image sheet_ = read_image(share_folder() / "cohort.jpg");
  cv::RNG random_{1};
};

TEST_F(AsOpenCv, ACropHasItsPixelsAlsoAtThePhotosEdge) {
  int cut = 0;
  for (int i = 0; i < 100; ++i) {
    const auto [photo, face] = random_view(0.3, 1.1);
    const Image theirs = swapped(their_crop(photo, face));
    const Image ours = aligned(photo, face.landmarks, manifest_.input.landmarks, {112, 112});
    // OpenCV rounds each place to a 32nd of a pixel, and a few fall the other way.
    EXPECT_LE(cv::norm(ours, theirs, cv::NORM_INF), 8) << i;
    EXPECT_LT(cv::norm(ours, theirs, cv::NORM_L1) / ours.total() / 3, 0.05) << i;
    cut += theirs.at<cv::Vec3b>(0, 0) == cv::Vec3b() ? 1 : 0;
  }
  EXPECT_GT(cut, 30);
}

// A larger face is averaged down where OpenCV samples it, which changes little without noise.
TEST_F(AsOpenCv, AnEmbeddingIsItsFeature) {
  const NetworkEncoder encoder(manifest_);
  for (int i = 0; i < 24; ++i) {
    const bool is_large = i % 2 == 1;
    const auto [photo, face] = is_large ? random_view(1.5, 5) : random_view(0.5, 1.1);
    cv::Mat_<float> feature;
    opencv_->feature(their_crop(photo, face), feature);
    const Vector theirs = Vector::Map(feature[0], feature.cols).normalized();
    EXPECT_GT(encoder.embed(photo, face).dot(theirs), is_large ? 0.99 : 0.999) << i;
  }
}

}  // namespace
}  // namespace facespan
