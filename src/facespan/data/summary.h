#pragma once

#include <vector>

#include "facespan/data/dataset.h"

namespace facespan {

struct ImageSizeCount {
  cv::Size size;
  int channels = 0;
  Index count = 0;
};

// What to know about a set before learning from it.
struct DataSummary {
  std::vector<Index> class_counts;
  double imbalance = 1;               // The largest class's count over the smallest's.
  std::vector<ImageSizeCount> sizes;  // The commonest first.
  Rows blank;
  Index distinct = 0;           // The samples, with copies counted once.
  std::vector<Rows> copies;     // As find_copies() gives them.
  std::vector<Rows> conflicts;  // Those of `copies` that have more than one label.
};

DataSummary summarize(const Dataset& data);

// Those of `rows` that are copies of one of `others`.
Rows copies_among(const Dataset& data, std::span<const Index> rows, std::span<const Index> others);

}  // namespace facespan
