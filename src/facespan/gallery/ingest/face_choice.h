#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/face/match/match_rule.h"
#include "facespan/gallery/ingest/analysis.h"

namespace facespan {

// The share of bystanders who may pass as agreeing with a photo of the person.
constexpr double kAgreementRate = 0.01;

struct FaceChoice {
  Index face = 0;
  bool by_agreement = false;  // If not, it is the main face, for lack of any that agrees.
};

// For each photo, the face that agrees with the person's other photos: with those that show them
// alone (`sole_faces`, a row each), or failing such, with the face that recurs in most of `photos`.
// Two faces agree if they pass `rule`.
std::vector<FaceChoice> choose_faces(std::span<const AnalysedFile> photos, MatrixView sole_faces,
                                     const MatchRule& rule);

}  // namespace facespan
