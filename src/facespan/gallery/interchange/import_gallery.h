#pragma once

#include "facespan/gallery/results.h"

namespace facespan {

// Adds to `gallery` the photos, videos, folders and faces of `other`, with all that users did to
// them. Neither photos nor networks are needed. The labels are one edit. Where the two disagree,
// `gallery` stands unless `overwrite` is set. Whoever loses all their faces here, as
// the other has forgotten them, is forgotten. If it is cut off, doing it again finishes it.
// Throws InputError if the two were filled by different encoders.
void import_gallery(Gallery& gallery, const Gallery& other, bool overwrite, Imported& imported);

}  // namespace facespan
