#pragma once

#include "facespan/core/atomic_file.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

// Writes the gallery as it is at one moment. Others may read meanwhile, and those who write wait.
void write_backup(const Gallery& gallery, AtomicFile& file);

// Whether the file is this gallery as it was at some time. It is not changed.
bool is_copy_of(const Gallery& gallery, const Path& file);

}  // namespace facespan
