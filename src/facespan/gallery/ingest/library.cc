#include "facespan/gallery/ingest/library.h"

#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/roots.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

// The one of `folders` that is `path` or the nearest above it; empty if there is none.
Path nearest_above(const std::set<Path>& folders, Path path) {
  while (!folders.contains(path)) {
    if (!path.has_relative_path()) return {};
    path = path.parent_path();
  }
  return path;
}

}  // namespace

Library::Library(const Gallery& gallery) : roots_(roots_of(gallery)) {}

Path Library::root_above(const Path& path) const { return nearest_above(roots_, path); }

bool Library::reaches(const Path& folder) const {
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (is_system_clutter(above) || has_no_media_mark(above)) return false;
    if (roots_.contains(above.parent_path())) return true;
  }
  return false;
}

bool Library::hides(const Path& file) const {
  const Path root = root_above(file);
  if (root.empty() || root == file) return false;
  for (Path above = file.parent_path(); above != root; above = above.parent_path()) {
    if (has_no_media_mark(above)) return true;
  }
  return false;
}

std::vector<LibraryFolder> library_folders(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  std::vector<LibraryFolder> folders;
  for (const Path& root : roots_of(gallery)) {
    const std::int64_t files = count_files_at_or_below(gallery, root);
    // An unplugged disk leaves an empty folder behind.
    std::error_code error;
    const bool is_empty = std::filesystem::is_empty(root, error);
    folders.push_back({root, files, !error && (!is_empty || files == 0)});
  }
  return folders;
}

void add_to_library(Gallery& gallery, const Path& folder) {
  const Library library(gallery);
  if (library.root_above(folder) != folder && !library.reaches(folder))
    transact(gallery, [&] { add_root(gallery, folder); });
}

void drop_vanished_folders(Gallery& gallery) {
  for (const LibraryFolder& folder : library_folders(gallery)) {
    if (folder.files == 0 && !folder.in_reach)
      transact(gallery, [&] { drop_root(gallery, folder.path); });
  }
}

std::int64_t remove_folder(Gallery& gallery, const Path& given) {
  const Path folder = root_of(given);
  std::vector<Path> files;
  transact(gallery, [&] {
    const Library library(gallery);
    const bool is_root = library.root_above(folder) == folder;
    const auto goes = [&](const Path& path) {
      return lies_within(path, folder) && (!is_root || library.root_above(path) == folder);
    };
    if (library.reaches(folder)) {
      throw InputError(
          "{} is a part of {}, and would come back with the next scan; remove that, and scan the "
          "parts that you want",
          folder, library.root_above(folder.parent_path()));
    }
    const std::set<Path> roots = roots_of(gallery);
    files = paths_at_or_below(gallery, folder);
    if (files.empty() && std::ranges::none_of(roots, goes))
      throw InputError("{} is not in the library", folder);

    std::erase_if(files, std::not_fn(goes));
    for (const Path& file : files) drop_if_abandoned(gallery, *unlink_file(gallery, file));
    for (const Path& root : roots | std::views::filter(goes)) drop_root(gallery, root);
    for (const Path& searched : folder_searches(gallery) | std::views::keys) {
      if (goes(searched)) drop_folder(gallery, searched);
    }
  });
  return std::ssize(files);
}

}  // namespace facespan
