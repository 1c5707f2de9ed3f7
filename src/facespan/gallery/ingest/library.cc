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

// Also by way of a link, which may lead out of the root.
bool is_subfolder(const Library& library, const Path& given) {
  const Path folder = root_of(given);
  for (const Path& path : {folder, std::filesystem::absolute(given).lexically_normal()}) {
    for (Path above = path; above.has_relative_path();) {
      above = above.parent_path();
      if (root_of(above) != folder && !library.root_above(root_of(above)).empty()) return true;
    }
  }
  return false;
}

}  // namespace

Library::Library(const Gallery& gallery)
    : roots_(roots_of(gallery)), excluded_(excluded_folders(gallery)) {}

Path Library::root_above(const Path& path) const { return nearest_above(roots_, path); }

bool Library::reaches(const Path& folder) const {
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (excluded_.contains(above) || is_system_clutter(above) || has_no_media_mark(above))
      return false;
    if (roots_.contains(above.parent_path())) return true;
  }
  return false;
}

bool Library::excludes(const Path& folder, const Path& input) const {
  if (excluded_.empty()) return false;
  const Path excluded = nearest_above(excluded_, root_of(folder));
  return !excluded.empty() && !lies_within(input, excluded);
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
  const Library library(gallery);
  const std::set<Path> excluded = excluded_folders(gallery);
  std::vector<LibraryFolder> folders;
  for (const Path& root : roots_of(gallery)) {
    const std::int64_t files = count_files_at_or_below(gallery, root);
    // An unplugged disk leaves an empty folder behind.
    std::error_code error;
    const bool is_empty = std::filesystem::is_empty(root, error);
    folders.push_back({root, files, !error && (!is_empty || files == 0)});
    std::ranges::copy_if(excluded, std::back_inserter(folders.back().excluded),
                         [&](const Path& folder) { return library.root_above(folder) == root; });
  }
  return folders;
}

void add_to_library(Gallery& gallery, const Path& folder) {
  if (excluded_folders(gallery).contains(folder))
    transact(gallery, [&] { drop_exclusion(gallery, folder); });
  const Library library(gallery);
  if (library.root_above(folder) != folder && !library.reaches(folder))
    transact(gallery, [&] { add_root(gallery, folder); });
}

void drop_vanished_folders(Gallery& gallery, std::span<const Path> pruned) {
  for (const Path& folder : excluded_folders(gallery)) {
    const auto holds_it = [&](const Path& input) { return lies_within(folder, input); };
    if (std::ranges::any_of(pruned, holds_it) && is_deleted(folder))
      transact(gallery, [&] { drop_exclusion(gallery, folder); });
  }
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
    const bool stays_out = is_subfolder(library, given);
    if (stays_out && std::filesystem::is_regular_file(folder))
      throw InputError("{} is a file; only a folder can be left out of the library", folder);
    const std::set<Path> roots = roots_of(gallery);
    files = paths_at_or_below(gallery, folder);
    if (files.empty() && std::ranges::none_of(roots, goes) &&
        !(stays_out && std::filesystem::is_directory(folder))) {
      throw InputError("{} is not in the library", folder);
    }

    if (stays_out) add_exclusion(gallery, folder);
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
