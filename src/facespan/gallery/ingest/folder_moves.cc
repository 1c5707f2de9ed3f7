#include "facespan/gallery/ingest/folder_moves.h"

#include "facespan/gallery/store/files.h"

namespace facespan {

FolderMoves::FolderMoves(const Gallery& gallery, std::span<const Path> inputs)
    : gallery_(gallery),
      library_(gallery),
      inputs_are_new_(std::ranges::none_of(
          inputs, [&](const Path& input) { return has_files_at_or_below(gallery, input); })) {}

void FolderMoves::note_arrival(MediaId media) {
  for (Path gone : some_paths_of(gallery_, media)) {
    std::error_code error;
    if (std::filesystem::exists(gone, error) || error) continue;
    // Up to the first folder that still holds something. Not past a root, as the folder above may
    // hold the mount points of several disks.
    const Path root = library_.root_above(gone);
    while (gone != root && gone.has_relative_path() &&
           (std::filesystem::is_empty(gone.parent_path(), error) || error)) {
      gone = gone.parent_path();
    }
    if (gone.has_relative_path()) arrivals_[gone].insert(media);
  }
}

std::set<Path> FolderMoves::moved_folders() const {
  std::set<Path> moved;
  for (const Path& folder : arrivals_ | std::views::keys) {
    const std::set<MediaId>& arrived = arrivals_.at(folder);
    Index lead = 0;  // Of the files that turned up over those that did not.
    for_each_file_at_or_below(gallery_, folder, [&](const Path& path) {
      const std::optional<StoredFile> file = stored_file(gallery_, path);
      if (file) lead += arrived.contains(file->media) ? 1 : -1;
    });
    if (lead > 0 || (lead == 0 && inputs_are_new_)) moved.insert(folder);
  }
  return moved;
}

}  // namespace facespan
