#pragma once

// What `pose` writes, a frame at a time, so that a long video needs no more memory than a short
// one.

#include <ostream>

#include "facespan/body/footage.h"
#include "facespan/core/draft.h"
#include "facespan/report/face_json.h"

namespace facespan {

Json track_json(const BodyTrack& person);

// One JSON document for all inputs, as docs/pose.md describes it.
class PoseDocument {
 public:
  PoseDocument(std::ostream& out, bool angles_in_space);

  void add(const Path& path, const Footage& footage);
  void add(const Skipped& skipped);
  void finish();

 private:
  std::ostream& out_;
  bool angles_in_space_;
  const char* comma_ = "";
};

// A CSV file with a row for each person in each frame, which read_keypoints() reads. It appears
// whole, at finish(), or not at all.
class PoseTable {
 public:
  PoseTable(const Path& path, bool angles_in_space);

  void add(const Path& path, const Footage& footage);
  void finish() { draft_.finish(); }

 private:
  Draft draft_;
  bool angles_in_space_;
};

// A CSV of one clip's keypoints and nothing else, in full precision.
std::string keypoints_csv(ClipView clip);

// As rounded(), and empty for NaN.
std::string csv_cell(double value, double steps);

}  // namespace facespan
