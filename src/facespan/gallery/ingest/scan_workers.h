#pragma once

// Analysing a scan's files on other machines: the client's side, and the worker's.

#include "facespan/core/progress.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/ingest/scan_writer.h"

namespace facespan {

// Throws InputError if a worker lacks the networks or the files.
void start_workers(const ScanJob& job, const NetworkOptions& networks);

void read_on(Workers& workers, std::span<const FileStamp> files, ScanWriter& writer,
             Progress& progress);

}  // namespace facespan
