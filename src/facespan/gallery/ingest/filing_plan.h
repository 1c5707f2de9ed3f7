#pragma once

#include <span>
#include <vector>

#include "facespan/data/labelled_photos.h"
#include "facespan/gallery/ingest/filing.h"

namespace facespan {

// One photo of an enrolment, set against what the gallery has.
struct Filing {
  enum class State {
    kNew,
    kKnown,
    kMoved,  // Known, but its file has another place or time now, or is newly filed under its name.
    kCopy,   // Of another photo of the same person in this enrolment.
  };

  LabelledPhoto given;
  FiledPhoto photo;
  State state = State::kNew;
  std::vector<FaceId> outdates;  // What was enrolled from its file before that changed.

  // The faces that its photo was labelled with, if it has but one face. One that lies where this
  // filing's does is that face, and gives up its name.
  std::vector<std::pair<FaceId, Box>> displaces;
};

// The photos in their order, but each person's together. Only files that the gallery does not know
// by their size and time are read, for their hash; those that cannot be are added to `skipped`.
std::vector<Filing> plan_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 bool replace_changed, std::vector<Skipped>& skipped);

}  // namespace facespan
