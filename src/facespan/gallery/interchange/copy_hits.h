#pragma once

// Folders of copies of a gallery's photos and videos. The `source` of each is its MediaId.

#include "facespan/gallery/results.h"
#include "facespan/media/metadata/location.h"
#include "facespan/media/output_record.h"

namespace facespan {

// What one search has found, and where its copies go.
struct DueCopies {
  Path subfolder;
  Found* found = nullptr;       // Its `not_copied` is filled in.
  std::set<MediaId> elsewhere;  // Hits that this run does not cover. Their earlier copies stay.
};

// Gives each file its own name, with a number if that is taken, and removes the copies that earlier
// runs of the `job` made and that are no longer due. Those that it must leave go to the first
// search's `not_copied`.
void copy_hits(const Gallery& gallery, const Path& folder, Digest job,
               std::span<const DueCopies> due, Location location);

// Nobody who lacks the gallery can tell `what` from it.
Digest job_of(const Gallery& gallery, std::string_view what);

// The folder may have been scanned, so a file of the gallery may itself be one of its copies.
bool is_copy_in(const OutputRecord& record, const Path& file);
bool has_original(const Gallery& gallery, const OutputRecord& record,
                  const OutputRecord::Origin& origin);

// As OutputRecord::remove().
std::vector<Skipped> remove_copies(const Gallery& gallery, OutputRecord& record,
                                   std::span<const OutputRecord::File> stale);

}  // namespace facespan
