#include "facespan/gallery/ingest/pairing.h"

#include <set>

#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

bool record_pair(Gallery& gallery, const FileStamp& companion, const Path& photo) {
  if (const std::optional<MediaId> media = gallery.media_at(companion.path)) {
    if (!touched_faces_in(gallery, *media).empty()) return false;
    unlink_file(gallery, companion.path);
    drop_if_abandoned(gallery, *media);
  }
  add_companion(gallery, companion, photo);
  return true;
}

// Says of each whether it was paired.
std::vector<bool> pair_with_photos(Gallery& gallery, std::span<const FileList::Entry> candidates) {
  std::vector<CaptureFile> files;  // The candidates first, in their order.
  std::set<std::string> captures;
  for (const FileList::Entry& candidate : candidates) {
    files.push_back({candidate.file.path, candidate.group, candidate.longest_side});
    captures.insert(candidate.group);
  }
  for (const std::string& capture : captures) {
    for (const CaptureFile& photo : files_of_capture(gallery, capture)) {
      if (!may_be_companion(photo.path) && is_unchanged(gallery, photo.path))
        files.push_back(photo);
    }
  }
  std::vector<bool> is_paired(candidates.size());
  if (const std::vector<Pairing> pairs = pair_up(files); !pairs.empty()) {
    transact(gallery, [&] {
      for (const auto& [companion, photo] : pairs)
        is_paired[companion] = record_pair(gallery, candidates[companion].file, files[photo].path);
    });
  }
  return is_paired;
}

}  // namespace

FilesToRead pair_companions(Gallery& gallery, const ScanPlan& plan, const FolderSearches& searches,
                            ScanReport& report) {
  FilesToRead unpaired;
  plan.to_pair.for_each_batch(kFilesAtOnce, [&](auto candidates) {
    const std::vector<bool> is_paired = pair_with_photos(gallery, candidates);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const FileStamp& file = candidates[i].file;
      const bool is_unknown = plan.unknown.contains(file.path);
      if (is_paired[i]) {
        ++report.passed_over.companions;
        --report.files;
        if (!is_unknown) --report.unchanged;
      } else if (is_unknown) {
        unpaired[searches.of(file.path)].add({file});
      }
    }
  });
  return unpaired;
}

}  // namespace facespan
