#pragma once

// The dates that are kept outside a file: in its sidecar, in Google Takeout's note, or in its name.

#include <functional>

#include "facespan/gallery/gallery.h"
#include "facespan/gallery/interchange/takeout.h"

namespace facespan {

// The one that beats `own`, the date inside the file. Its text is empty if none does.
Date outside_date(const Path& file, const std::string& own, TakeoutNotes& takeout);

// Stores those of the gallery's files at or below `root` that are `wanted`. A user's date stays.
void update_outside_dates(Gallery& gallery, const Path& root,
                          const std::function<bool(const Path&)>& wanted);

// In place of the user's date.
void restore_outside_date(Gallery& gallery, MediaId media, TakeoutNotes& takeout);

}  // namespace facespan
