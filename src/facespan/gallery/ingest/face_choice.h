#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/face/match/match_rule.h"

namespace facespan {

// A photo of one person that shows several faces.
struct CrowdedPhoto {
  Matrix embeddings;
  Index main_face = 0;
};

struct FaceChoice {
  Index face = 0;
  bool by_agreement = false;  // If not, it is the main face, for lack of any that agrees.
};

// For each photo, the face that agrees with the person's other photos: with those that show them
// alone (`sole_faces`, a row each), or failing such, with the face that recurs in most of `photos`.
// Two faces agree if they pass `rule`.
std::vector<FaceChoice> choose_faces(std::span<const CrowdedPhoto> photos, MatrixView sole_faces,
                                     const MatchRule& rule);

}  // namespace facespan
