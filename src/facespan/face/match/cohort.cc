#include "facespan/face/match/cohort.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/installation.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/face/match/scores.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

// Every gallery keeps its cohort, and every comparison reads it. So an encoder with thousands of
// numbers to a face gets only a sample.
constexpr Index kMostCohortValues = 250'000;

// Poor pictures of different people look alike to an encoder. These degrade a picture in each of
// the ways that photos are poor, to a degree or in a manner that goes round with `turn`.

Image out_of_focus(const Image& picture, int turn) {
  Image result;
  cv::GaussianBlur(picture, result, {}, 6 + 1.5 * (turn % 3));
  return result;
}

Image tiny(const Image& picture, int turn) {
  const int side = turn % 2 == 0 ? 20 : 28;
  return resized(resized(picture, {side, side}), picture.size());
}

Image dark(const Image& picture, int turn) {
  cv::Mat grain(picture.size(), CV_32FC3);
  cv::RNG(turn + 1).fill(grain, cv::RNG::NORMAL, 0, 1);
  Image result;
  cv::addWeighted(picture, turn % 2 == 0 ? 0.08 : 0.16, grain, 1.5, 0, result, CV_8U);
  return result;
}

Image masked(const Image& picture, int turn) {
  const std::array<cv::Scalar, 3> cloths{{{150, 190, 220}, {235, 235, 235}, {25, 25, 25}}};
  Image result = picture.clone();
  cv::ellipse(result, {80, 117}, {42, 29}, 0, 0, 360, cloths[turn % cloths.size()], cv::FILLED);
  return result;
}

// The middle of the face is pushed toward one cheek.
Image side_on(const Image& picture, int /*turn*/) {
  cv::Mat_<cv::Point2f> sources(picture.size());
  sources.forEach([](cv::Point2f& source, const int* place) {
    const float from_nose = (place[1] - 100) / 30.0F;
    source = {place[1] - 22 * std::exp(-from_nose * from_nose / 2), static_cast<float>(place[0])};
  });
  Image result;
  cv::remap(picture, result, sources, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return result;
}

// About the nose, so that a detector's eyes lie on the mouth.
Image upside_down(const Image& picture, int /*turn*/) {
  Image result;
  cv::warpAffine(picture, result, cv::getRotationMatrix2D({79.5F, 90.5F}, 180, 1), picture.size(),
                 cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return result;
}

struct Degradation {
  Image (*degrade)(const Image&, int);
  int every;  // Of the pictures.
};

// Few, as each also crowds the sound faces near it.
constexpr std::array<Degradation, 6> kDegradations{
    {{out_of_focus, 13}, {tiny, 47}, {dark, 17}, {masked, 11}, {side_on, 23}, {upside_down, 59}}};

std::vector<Image> cohort_pictures() {
  const Image sheet = read_image(share_folder() / "cohort.jpg");
  std::vector<Image> pictures;
  for (int top = 0; top < sheet.rows; top += kCohortSide) {
    for (int left = 0; left < sheet.cols; left += kCohortSide) {
      pictures.push_back(sheet(cv::Rect(left, top, kCohortSide, kCohortSide)).clone());
    }
  }
  const auto count = static_cast<int>(pictures.size());
  int first = 0;
  for (const auto& [degrade, every] : kDegradations) {
    for (int i = first++; i < count; i += every)
      pictures.push_back(degrade(pictures[i], i / every));
  }
  return pictures;
}

}  // namespace

Face cohort_face() {
  return {.box = {35, 25, 90, 120},
          .confidence = 1,
          .landmarks = {
              {{57.7F, 70.9F}, {101.3F, 70.9F}, {79.5F, 96}, {61.1F, 114.6F}, {97.9F, 114.6F}}}};
}

Matrix embed_cohort(const Encoder& encoder) {
  const std::vector<Image> pictures = cohort_pictures();
  const Index width = encoder.embed(pictures.front(), cohort_face()).size();
  const Index count = std::clamp<Index>(kMostCohortValues / width, 1, std::ssize(pictures));
  std::vector<Vector> embeddings(count);
  Progress progress("Describing the cohort", count);
  parallel_for(count, [&](Index i) {
    embeddings[i] = encoder.embed(pictures[i * pictures.size() / count], cohort_face());
    progress.advance();
  });
  return stacked(embeddings);
}

}  // namespace facespan
