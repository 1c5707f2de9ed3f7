#pragma once

// The labels that look wrong.

#include <set>

#include "facespan/gallery/search/face_checks.h"

namespace facespan {

// Of these people, and of the faces of theirs that are `wanted`.
LabelChecks check_labels(const GallerySearch& search, std::set<int> people,
                         const std::function<bool(FaceId)>& wanted);

// Checks everyone. That takes seconds in a large gallery, so after a change it looks again only at
// the people who changed, at the faces near to them, and at what was in doubt.
class LabelChecker {
 public:
  LabelChecks update(const GallerySearch& search);

 private:
  std::set<FaceId> faces_in_doubt(const Gallery& gallery, MatrixView changed) const;

  ChangeMark mark_;
  float median_ = 0;  // It stands for the calibration.
  Alarms alarms_;
  std::vector<std::string> paired_;  // The keys of those who are near to someone else.
};

}  // namespace facespan
