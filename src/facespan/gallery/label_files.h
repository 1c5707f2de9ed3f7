#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

// Labels out of a gallery and into it. docs/file-formats.md describes the files.

struct Exported {
  Index faces = 0;
  Index files = 0;
  std::vector<Skipped> skipped;
};

// A row for each named face. Throws InputError if `file` exists and is not such a table.
Exported export_csv(const Gallery& gallery, const Path& file);

// A sidecar beside each photo with a named face. One that exists loses the names that the gallery
// has withdrawn, and keeps all else that it holds.
Exported export_xmp(const Gallery& gallery);

// A folder for each person with their faces as "1.png", "2.png", ... Throws InputError if `folder`
// holds anything, as faces of an earlier export would pass for these.
Exported export_crops(const Gallery& gallery, const Path& folder);

struct ImportOptions {
  bool overwrite = false;  // Otherwise a face that has another name keeps it, and is reported.
};

struct Imported {
  Index named = 0;
  Index already_named = 0;
  Index drawn = 0;  // Faces that the gallery did not have.
  std::vector<Skipped> skipped;
};

// Each input is a CSV, or a photo or folder whose sidecars are read. The names are given as one
// edit. `reader` is called only if a label lies where the gallery has no face.
Imported import_labels(Gallery& gallery, std::span<const Path> inputs,
                       const std::function<FaceReader()>& reader,
                       const ImportOptions& options = {});

}  // namespace facespan
