#pragma once

// For this module's sources: taking what users did to a photo over to a later version of it. In a
// transaction.

#include "facespan/gallery/labels/versions.h"

namespace facespan {

// The faces that were forgotten in the `versions` stay forgotten in the photo or video `to`, to
// which `add_faces` then adds what was found in it.
//
// After that each label goes to its face, with its edits to undo. One whose face the detector does
// not find takes that face along. If the file now holds another picture, a label goes only to a
// face that is clearly the same person.
void carry_over(Gallery& gallery, std::span<const EarlierVersion> versions, MediaId to,
                const Thumbnail& later, const Calibration& calibration,
                const std::function<void()>& add_faces);

}  // namespace facespan
