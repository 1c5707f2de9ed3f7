#pragma once

#include "facespan/gallery/results.h"

namespace facespan {

// Writes pages of the people and their photos, in place of the gallery's last album in that folder.
// The pictures are made anew, and so hold nothing but pixels. A video gives one frame. What cannot
// be read is added to that person's `not_copied`.
void write_album(const Gallery& gallery, const Path& folder,
                 std::span<const std::pair<Person, Found*>> people);

}  // namespace facespan
