#pragma once

#include <vector>

#include "facespan/face/calibration.h"
#include "facespan/face/portraits.h"

namespace facespan {

struct Match {
  Ranking nearest;      // Never empty.
  float threshold = 0;  // The similarity that this face needs for a name.
  bool named = false;   // If not, the face is a stranger's.
};

// Names faces so that a stranger gets a name with no more than a stated chance, however many people
// and photos it knows. Immutable, so threads may share one.
class Matcher {
 public:
  // `known` must hold a face.
  Matcher(const LabelledEmbeddings& known, const Calibration& calibration, double false_match_rate);

  const Portraits& portraits() const { return portraits_; }

  // For the faces of one photo, a row each. No person is named twice.
  [[nodiscard]] std::vector<Match> match(MatrixView faces, int nearest = 1) const;

  // For one face, from the kCrowd or more people who are nearest to it.
  [[nodiscard]] Match judge(Ranking ranking, int nearest = 1) const;

 private:
  Portraits portraits_;
  float lead_threshold_;
};

}  // namespace facespan
