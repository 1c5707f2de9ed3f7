#pragma once

// For this module's sources: taking what users did to a photo over to a later version of it. In a
// transaction.

#include "facespan/gallery/ingest/versions.h"

namespace facespan {

// The faces that were forgotten in the one stay forgotten in the other.
void carry_erasures(Gallery& gallery, const EarlierVersion& from, MediaId to,
                    const Thumbnail& later);

// Each label goes to its face, with its edits to undo. One whose face the detector does not find
// takes that face along. If the file now holds another picture, a label goes only to a face that is
// clearly the same person.
void carry_labels(Gallery& gallery, const EarlierVersion& from, MediaId to, const Thumbnail& later,
                  const Calibration& calibration);

}  // namespace facespan
