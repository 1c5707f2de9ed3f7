#pragma once

#include <functional>

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Labels out of a gallery and into it. docs/file-formats.md describes the files.

// A row for each named face. Throws InputError if `file` exists and is not such a table.
Exported export_csv(Gallery& gallery, const Path& file);

// A sidecar beside each photo with a named face. One that exists loses the names that the gallery
// has withdrawn, and keeps all else that it holds.
Exported export_xmp(Gallery& gallery);

// These two replace an earlier export, but for what was made of photos that are now out of reach.
// They throw InputError if `folder` holds anything else, as that would pass for a part of this one.

// A copy of each photo with a named face, with such XMP inside it or else beside it.
Exported export_copies(Gallery& gallery, const Path& folder);

// A folder for each person with their faces as "1.png", "2.png", ...
Exported export_crops(Gallery& gallery, const Path& folder);

// Each input is a CSV, or a photo or folder whose XMP is read. The names are given as one
// edit. `analyser` is called only if a label lies where the gallery has no face. Without
// `overwrite`, a face that has another name keeps it, and is reported.
Imported import_labels(Gallery& gallery, std::span<const Path> inputs,
                       const std::function<FaceAnalyser()>& analyser, bool overwrite);

}  // namespace facespan
