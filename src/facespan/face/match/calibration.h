#pragma once

#include <numbers>
#include <string>

#include "facespan/face/match/scores.h"

namespace facespan {

// What one encoder makes of strangers. It holds nothing of any real face.
//
// A pair's spacing is how far strangers lie from it, and its ratio is the distance between its two
// faces over that spacing. Strangers' ratios are spread alike in every group of people, whereas
// their distances are not.
struct Calibration {
  // The fewest people that a rare match can be judged from.
  static constexpr int kLeastPeople = 6;

  // The strangers that set a spacing. With fewer, one chance likeness would; with more, a small
  // group of the cohort would be lost.
  static constexpr Index kNeighbours = 8;

  // It rises when faces are embedded or compared in another way.
  static constexpr int kVersion = 2;

  // `cohort` may have no rows. Throws InputError for fewer than kLeastPeople, or if the faces are
  // not told apart at all.
  static Calibration fit(const LabelledEmbeddings& faces, MatrixView cohort,
                         const std::string& source);

  // From the JSON of a calibration without a cohort, as models of format 1 hold it. At the usual
  // rates it gives pairs the thresholds that they had. Throws InputError if it is damaged.
  static Calibration from_plain(std::string_view json);

  // Of two embeddings, templates or means of groups.
  float spacing(VectorView first, VectorView second) const;
  Matrix spacings(MatrixView first, MatrixView second) const;  // Of each row with each.

  // Their mean distance to the nearest strangers, if the rows of `crowd` are counted with the
  // cohort.
  float distance_in_crowd(VectorView first, VectorView second, MatrixView crowd) const;

  // For where a miss does more harm than a false match, as in hiding someone. It takes nothing off
  // the spacing of a crowded kind of face, so more of a small child's faces pass, and of
  // strangers'.
  [[nodiscard]] Calibration lenient() const;

  // The ratio that the share `rate` of pairs of strangers lies below.
  float ratio(double rate) const;

  // In standard deviations, how far these two stand out from pairs of strangers. They pass at the
  // rates whose normal_score() is lower.
  float standing(VectorView first, VectorView second) const;

  // As bytes and back. Decoding throws InputError if they are damaged.
  std::string encoded() const;
  static Calibration decode(std::string_view bytes);

  std::string source;  // What it was fitted on, for people to read.
  int people = 0;
  // The share of pairs of one person that pass the threshold for 1 % of strangers; 0 with no pairs.
  float separation = 0;

  // The normal distribution that fits the lower tail of strangers' ratios.
  float median = 1;
  float spread = 0;

  // The most that a spacing may be, and that of every pair if there is no cohort. So a face that is
  // like none of the cohort gains nothing by it. Unrelated directions lie at a right angle.
  float widest_spacing = std::numbers::pi_v<float> / 2;
  Matrix cohort;

  int version = kVersion;
  bool is_lenient = false;  // It is not stored.
};

// Throws InputError unless the rate is one that a calibration can speak for.
void validate_false_match_rate(double rate);

}  // namespace facespan
