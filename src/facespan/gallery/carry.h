#pragma once

// For this module's sources: taking what users did to a photo over to a later version of it. In a
// transaction.

#include "facespan/gallery/versions.h"

namespace facespan {

// The faces that were forgotten in the one stay forgotten in the other.
void carry_erasures(Gallery& gallery, const EarlierVersion& from, MediaId to,
                    const Thumbnail& later);

// Each label goes to its face, with its edits to undo. One whose face the detector does not find
// takes that face along. If the file now holds another picture, a label goes only to a face that is
// clearly the same person. Returns the faces whose labels were carried.
std::vector<FaceId> carry_labels(Gallery& gallery, const EarlierVersion& from, MediaId to,
                                 const Thumbnail& later, const Calibration& calibration);

// Gives `to` the label of `from`, with its edits to undo and the name that it was enrolled under.
void copy_label(Gallery& gallery, const StoredFace& from, FaceId to);

// Whether two faces are so alike that a label may pass between them unasked.
MatchRule same_person_rule(const Calibration& calibration);

}  // namespace facespan
