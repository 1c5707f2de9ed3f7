#pragma once

#include <string>
#include <vector>

#include "facespan/core/json.h"
#include "facespan/face/scores.h"

namespace facespan {

// The scores that one stranger in ten, and one in a hundred, passes. Other rates are extrapolated.
struct Tail {
  float tenth = 0;
  float hundredth = 0;
};

// What one encoder makes of strangers. It holds statistics only, and nothing of any one face.
struct Calibration {
  static constexpr int kLeastPeople = 6;

  // Throws InputError for fewer than kLeastPeople, or if the faces are not told apart at all.
  static Calibration fit(const LabelledEmbeddings& faces, const std::string& source);

  // The similarity that the share `rate` of pairs of strangers passes.
  float pair_threshold(double rate) const;

  // The lead that the share `rate` of strangers passes in a gallery of `gallery_people`.
  float lead_threshold(Index gallery_people, bool several_photos, double rate) const;

  std::string source;  // What it was fitted on, for people to read.
  int people = 0;

  // The share of pairs of one person that pass the threshold for 1 % of strangers; 0 with no pairs.
  float separation = 0;

  Stretch stretch;
  Tail pairs;  // Of closeness.

  // In galleries of 2, 3, ... people, with one photo each and with all their photos. The last
  // stands for larger galleries too.
  std::vector<Tail> leads_with_one_photo;
  std::vector<Tail> leads_with_all_photos;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tail, tenth, hundredth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stretch, centre, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, source, people, separation, stretch, pairs,
                                   leads_with_one_photo, leads_with_all_photos)

// Throws InputError unless the rate is one that a calibration can speak for.
void validate_false_match_rate(double rate);

}  // namespace facespan
