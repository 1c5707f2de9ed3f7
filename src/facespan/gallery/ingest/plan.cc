#include "facespan/gallery/ingest/plan.h"

#include "facespan/core/parallel.h"
#include "facespan/gallery/ingest/analysis.h"

namespace facespan {

void PlannedFile::choose_step(const Gallery& gallery, const FileTest& is_analysed) {
  std::optional<StoredFile> known = stored_file(gallery, stamp.path);
  const bool is_kept = known && known->stamp == stamp && is_analysed(*known);
  if (!is_kept) known = find_file(gallery, stamp.bytes, sha256, is_analysed);
  step = is_kept ? Step::kKeep : known ? Step::kLink : Step::kRead;
  media = known ? known->media : 0;
}

std::vector<PlannedFile> hash_files(const Gallery& gallery, std::span<const FileStamp> files,
                                    Hashing hashing) {
  std::vector<PlannedFile> planned;
  std::vector<std::size_t> to_hash;
  {
    const Snapshot snapshot(gallery);
    for (const FileStamp& file : files) {
      const std::optional<StoredFile> stored = stored_file(gallery, file.path);
      const bool is_same = stored && stored->stamp == file;
      if (!is_same && (hashing == Hashing::kAll || has_file_of_size(gallery, file.bytes)))
        to_hash.push_back(planned.size());
      planned.push_back({file, is_same ? stored->sha256 : ""});
    }
  }
  parallel_for(std::ssize(to_hash), [&](Index i) {
    try {
      planned[to_hash[i]].sha256 = file_hash(files[to_hash[i]].path);
    } catch (const PhotoError&) {
      return;  // It is to be read then, and fails again where that is reported.
    }
  });
  return planned;
}

}  // namespace facespan
