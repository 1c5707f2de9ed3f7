#pragma once

// What `pose` writes, a frame at a time, so that a long video needs no more memory than a short
// one.

#include <ostream>

#include "facespan/report/face_json.h"
#include "facespan/tasks/bodies/pose.h"

namespace facespan {

Json track_json(const BodyTrack& person);

// One JSON document for all inputs, as docs/sport.md describes it.
class PoseDocument {
 public:
  PoseDocument(std::ostream& out, bool angles_in_space);

  void add(const Posed& file);
  void finish(const PassedOver& passed_over);

 private:
  std::ostream& out_;
  bool angles_in_space_;
  std::string_view lead_ = R"({"inputs":[)";  // What the next input follows.
};

}  // namespace facespan
