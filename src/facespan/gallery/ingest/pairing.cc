#include "facespan/gallery/ingest/pairing.h"

#include <map>
#include <set>

#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

CompanionPairing::CompanionPairing(Gallery& gallery, std::span<const Path> roots,
                                   std::vector<FileStamp>& listed)
    : gallery_(gallery) {
  std::map<Path, StoredCompanion> outdated;
  for (const Path& root : roots) {
    for (const StoredCompanion& one : companions_at_or_below(gallery, root))
      outdated.emplace(one.file.path, one);
  }
  paired_ = std::erase_if(listed, [&](const FileStamp& file) {
    const auto known = outdated.find(file.path);
    const bool holds = known != outdated.end() && known->second.file == file &&
                       is_unchanged(gallery, known->second.photo);
    if (holds) outdated.erase(known);
    return holds;
  });
  if (outdated.empty()) return;
  transact(gallery, [&] {
    for (const Path& path : outdated | std::views::keys) drop_companion(gallery, path);
  });
}

void CompanionPairing::add_new(const FileStamp& file, const ShotFile& shot) {
  candidates_.push_back({file, shot});
}

void CompanionPairing::add_stored(const FileStamp& file) {
  if (!may_be_companion(file.path)) return;
  if (const auto shot = stored_shot(gallery_, file.path))
    candidates_.push_back({file, *shot, true});
}

void CompanionPairing::record(Candidate& candidate, const Path& photo) {
  if (const std::optional<MediaId> media = gallery_.media_at(candidate.file.path)) {
    if (!touched_faces_in(gallery_, *media).empty()) return;
    unlink_file(gallery_, candidate.file.path);
    drop_if_abandoned(gallery_, *media);
  }
  add_companion(gallery_, candidate.file, photo);
  candidate.is_paired = true;
  ++paired_;
  if (candidate.is_stored) ++dropped_;
}

std::vector<FileStamp> CompanionPairing::settle() {
  std::vector<ShotFile> files;  // The candidates first, in their order.
  std::set<std::string> shots;
  for (const Candidate& candidate : candidates_) {
    files.push_back(candidate.shot);
    shots.insert(candidate.shot.shot);
  }
  for (const std::string& shot : shots) {
    for (const ShotFile& photo : files_of_shot(gallery_, shot)) {
      if (!may_be_companion(photo.path) && is_unchanged(gallery_, photo.path))
        files.push_back(photo);
    }
  }
  if (const std::vector<Pairing> pairs = pair_up(files); !pairs.empty()) {
    transact(gallery_, [&] {
      for (const auto& [companion, photo] : pairs)
        record(candidates_[companion], files[photo].path);
    });
  }
  std::vector<FileStamp> alone;
  for (const Candidate& candidate : std::exchange(candidates_, {})) {
    if (!candidate.is_stored && !candidate.is_paired) alone.push_back(candidate.file);
  }
  return alone;
}

}  // namespace facespan
