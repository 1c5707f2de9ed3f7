#pragma once

#include <opencv2/core.hpp>

namespace facespan {

// Eight bits a channel, upright: grey (one channel) or RGB (three; not OpenCV's usual BGR).
// Copies share their pixels, so a function never writes to an image that it was given as const.
using Image = cv::Mat;

// In pixels, from the top left corner of the upright, full-size photo.
using Box = cv::Rect2f;

Image to_gray(const Image& image);
Image to_rgb(const Image& image);

// Averages areas when shrinking and interpolates when enlarging.
Image resized(const Image& image, cv::Size size);

// Resized, in its own proportions, so that its longest side has `side` pixels.
Image fitted_within(const Image& image, int side);

// The same by interpolation, in steps of a half or less. That is many times quicker than averaging
// the areas of a large photo, and looks as good.
Image quickly_fitted_within(Image image, int side);

// Left and right swapped.
Image mirrored(const Image& image);

// Intersection over union, from 0 (apart) to 1 (equal).
float overlap(const Box& a, const Box& b);

}  // namespace facespan
