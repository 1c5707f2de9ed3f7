#pragma once

#include "facespan/body/footage.h"
#include "facespan/core/atomic_file.h"

namespace facespan {

// A CSV file with a row for each person in each frame, which read_keypoints() reads. It appears
// whole, at finish(), or not at all.
class PoseTable {
 public:
  PoseTable(const Path& path, bool angles_in_space);

  void add(const Path& path, const Footage& footage);
  void finish() { file_.finish(); }

 private:
  AtomicFile file_;
  bool angles_in_space_;
};

// A CSV of one clip's keypoints and nothing else, in full precision.
std::string keypoints_csv(ClipView clip);

// As rounded(), and empty for NaN.
std::string csv_cell(double value, double steps);

}  // namespace facespan
