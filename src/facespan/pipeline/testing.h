#pragma once

// Small data sets for unit tests only.

#include "facespan/core/random.h"
#include "facespan/data/dataset.h"

namespace facespan {

// Grey 16 x 16 images, class after class. Each class has a random pattern of its own, of the
// strength `signal` against a noise of 1.
inline Dataset patterned_images(int classes, int each, double signal = 2, Seed seed = 1) {
  cv::RNG random(seed);
  Dataset data;
  std::vector<std::string> labels;
  for (int label = 0; label < classes; ++label) {
    cv::Mat1f pattern(16, 16);
    random.fill(pattern, cv::RNG::NORMAL, 128, 15 * signal);
    for (int i = 0; i < each; ++i) {
      cv::Mat1f noise(16, 16);
      random.fill(noise, cv::RNG::NORMAL, 0, 15);
      Image image;
      cv::add(pattern, noise, image, cv::noArray(), CV_8U);
      data.samples.push_back(image_sample(fmt::format("c{}/{}", label, i), image));
      labels.push_back(fmt::format("c{}", label));
    }
  }
  assign_classes(data, labels);
  return data;
}

// The rows that are `remainder` after a multiple of `step`.
inline Rows every(const Dataset& data, Index step, Index remainder) {
  Rows rows;
  for (Index row = remainder; row < data.size(); row += step) rows.push_back(row);
  return rows;
}

}  // namespace facespan
