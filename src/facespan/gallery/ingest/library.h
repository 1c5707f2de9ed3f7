#pragma once

// How folders leave the library.

#include "facespan/gallery/results.h"

namespace facespan {

// Those that are gone from the disk and have no file left in the gallery, as after a move.
void drop_vanished_folders(Gallery& gallery);

// Drops a folder's files and their faces, but for what users did to them. Returns how many files it
// had. Throws InputError if it has none, or is only a part of one of the library's folders.
std::int64_t remove_folder(Gallery& gallery, const Path& folder);

}  // namespace facespan
