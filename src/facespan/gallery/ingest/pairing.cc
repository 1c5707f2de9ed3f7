#include "facespan/gallery/ingest/pairing.h"

#include <set>

#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

namespace {

constexpr int kStored = -1;

}  // namespace

CompanionPairing::CompanionPairing(Gallery& gallery, std::span<const Path> roots,
                                   const FileList& listed)
    : gallery_(gallery) {
  std::vector<Path> gone;
  for (const Path& root : roots) {
    for_each_companion_at_or_below(gallery, root, [&](const Path& path) {
      if (!listed.contains(path)) gone.push_back(path);
    });
  }
  drop_pairs(gone);
}

void CompanionPairing::pass_over_paired(std::vector<FileStamp>& listed) {
  std::vector<Path> outdated;
  paired_ += std::erase_if(listed, [&](const FileStamp& file) {
    const auto known =
        may_be_companion(file.path) ? stored_companion(gallery_, file.path) : std::nullopt;
    const bool holds = known && known->file == file && is_unchanged(gallery_, known->photo);
    if (known && !holds) outdated.push_back(file.path);
    return holds;
  });
  drop_pairs(outdated);
}

void CompanionPairing::drop_pairs(std::span<const Path> companions) {
  if (companions.empty()) return;
  transact(gallery_, [&] {
    for (const Path& path : companions) drop_companion(gallery_, path);
  });
}

void CompanionPairing::add_new(const FileStamp& file, const ShotFile& shot) {
  candidates_.add({file, shot.shot, shot.longest_side});
}

void CompanionPairing::add_stored(const FileStamp& file) {
  if (!may_be_companion(file.path)) return;
  if (const auto shot = stored_shot(gallery_, file.path))
    candidates_.add({file, shot->shot, kStored});
}

bool CompanionPairing::record(const FileStamp& companion, const Path& photo) {
  if (const std::optional<MediaId> media = gallery_.media_at(companion.path)) {
    if (!touched_faces_in(gallery_, *media).empty()) return false;
    unlink_file(gallery_, companion.path);
    drop_if_abandoned(gallery_, *media);
  }
  add_companion(gallery_, companion, photo);
  return true;
}

void CompanionPairing::settle(const std::function<void(const FileStamp&)>& take) {
  candidates_.for_each_batch(512, [&](auto candidates) { settle_shots(candidates, take); });
}

void CompanionPairing::settle_shots(std::span<const FileList::Entry> candidates,
                                    const std::function<void(const FileStamp&)>& take) {
  std::vector<ShotFile> files;  // The candidates first, in their order.
  std::set<std::string> shots;
  for (const auto& [file, shot, side] : candidates) {
    files.push_back(side == kStored ? stored_shot(gallery_, file.path).value_or(ShotFile())
                                    : ShotFile{file.path, shot, side});
    shots.insert(shot);
  }
  for (const std::string& shot : shots) {
    for (const ShotFile& photo : files_of_shot(gallery_, shot)) {
      if (!may_be_companion(photo.path) && is_unchanged(gallery_, photo.path))
        files.push_back(photo);
    }
  }
  std::vector<bool> is_paired(candidates.size());
  if (const std::vector<Pairing> pairs = pair_up(files); !pairs.empty()) {
    transact(gallery_, [&] {
      for (const auto& [companion, photo] : pairs)
        is_paired[companion] = record(candidates[companion].file, files[photo].path);
    });
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const bool is_stored = candidates[i].number == kStored;
    if (is_paired[i]) ++paired_;
    if (is_paired[i] && is_stored) ++dropped_;
    if (!is_paired[i] && !is_stored) take(candidates[i].file);
  }
}

}  // namespace facespan
