#pragma once

// For this module's sources: how a scan respects what users did before it. In a transaction.

#include "facespan/gallery/contents.h"

namespace facespan {

// Adds `faces` to the photo or video, but for the forgotten ones and those that it has. With
// `replace`, the faces that it had go first, unless a user has touched them. Returns how many are
// new.
Index store_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces,
                        bool replace);

}  // namespace facespan
