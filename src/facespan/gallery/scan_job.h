#pragma once

// A whole scan as users ask for it, on this machine or on many.

#include "facespan/core/workers.h"
#include "facespan/gallery/scan.h"

namespace facespan {

// Stores every face of the photos and videos below `inputs`. `reader` is the gallery's for
// `reading`; folders that remember another detector or other limits are searched with those. With
// `workers`, they read the files at the same absolute paths and this process only writes, in the
// order of a local scan, so the gallery comes out the same.
ScanReport scan(Gallery& gallery, std::span<const Path> inputs, const FaceReader& reader,
                const ReaderOptions& reading, const ScanOptions& options = {},
                Workers* workers = nullptr);

// The same into the gallery at `path`, which is not made until there is something to scan and the
// networks are known to work.
ScanReport scan_into(const Path& path, std::span<const Path> inputs, const ReaderOptions& reading,
                     const ScanOptions& options = {}, Workers* workers = nullptr);

inline const std::string kScanJob = "scan";

// The worker's side. Throws InputError if its networks are not the client's, or it lacks the files.
TaskRunner open_scan_job(std::string_view setup);

}  // namespace facespan
