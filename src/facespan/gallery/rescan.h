#pragma once

// For this module's sources: how a scan respects what users did before it. In a transaction.

#include "facespan/face/match_rule.h"
#include "facespan/gallery/contents.h"

namespace facespan {

// Adds those faces that the photo or video does not have yet, and that were not forgotten there.
// Returns how many.
Index add_unseen_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces);

// A file that held `from` now holds `to`, perhaps as a retouched, cropped or smaller version.

// Where faces were forgotten in the one, they stay forgotten in the other, if its shape is the
// same.
void carry_erasures(Gallery& gallery, MediaId from, MediaId to);

// Each label goes to the unlabelled face that is the same person by `rule`.
void carry_labels(Gallery& gallery, MediaId from, MediaId to, const MatchRule& rule);

}  // namespace facespan
