#include "facespan/gallery/ingest/scan_plan.h"

#include "facespan/core/atomic_file.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/ingest/scanned_file.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

void list_input(const Path& input, const Library& library, ScanListing& listing) {
  const auto is_excluded = [&, root = root_of(input)](const Path& folder) {
    return library.excludes(folder, root);
  };
  bool has_only_copies = true;
  const auto look_at = [&](const PhotoFile& photo) {
    return has_only_copies = has_mark(photo.path, kOwnMark);
  };
  const auto add = [&](const PhotoFile& photo) {
    throw_if_stopped();
    try {
      const FileStamp file = FileStamp::of(photo.path);
      listing.files.add({file});
      if (has_only_copies) listing.wanted_copies.add({file});
    } catch (const PhotoError& error) {
      listing.skipped.push_back({photo.path, error.cause()});
    }
    return true;
  };
  walk_photos(input, Media::kPhotosAndVideos, look_at, is_excluded);
  const PhotoListing rest = walk_photos(input, Media::kPhotosAndVideos, add, is_excluded);
  std::ranges::copy(rest.skipped, std::back_inserter(listing.skipped));
  listing.passed_over += rest.passed_over;
}

// Plans for a file that is as the gallery has it, and says whether it is.
bool plan_if_unchanged(const Gallery& gallery, const FolderSearches& searches,
                       const FileStamp& file, ScanPlan& plan) {
  const bool may_pair = may_be_companion(file.path);
  if (const auto pair = may_pair ? stored_companion(gallery, file.path) : std::nullopt) {
    if (pair->file == file && is_unchanged(gallery, pair->photo)) {
      ++plan.paired;
      return true;
    }
    plan.stale_pairs.push_back(file.path);
  }
  if (!searches.searched_like(gallery, file.path).have(file)) return false;
  ++plan.unchanged;
  // It was searched before its photo came, if that has come.
  if (const auto stored = may_pair ? stored_shot(gallery, file.path) : std::nullopt)
    plan.to_pair.add({file, stored->shot, stored->longest_side});
  return true;
}

// Tells the unchanged, the moved and the unknown files apart.
void compare_with_gallery(const Gallery& gallery, const FolderSearches& searches,
                          std::vector<FileStamp> files, ScanPlan& plan) {
  std::vector<bool> may_be_known;
  {
    const Snapshot snapshot(gallery);
    std::erase_if(files, [&](const FileStamp& file) {
      return plan_if_unchanged(gallery, searches, file, plan);
    });
    // Only a file of a size that the gallery has can be a known one, and worth hashing now.
    for (const FileStamp& file : files)
      may_be_known.push_back(has_file_of_size(gallery, file.bytes));
  }
  std::vector<std::string> hashes(files.size());
  parallel_for(std::ssize(files), [&](Index i) {
    try {
      if (may_be_known[i]) hashes[i] = file_hash(files[i].path);
    } catch (const PhotoError&) {
      return;  // It is to be read then, and fails again where that is reported.
    }
  });
  const Snapshot snapshot(gallery);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const bool is_known =
        !hashes[i].empty() &&
        searches.searched_like(gallery, files[i].path).with_content(files[i].bytes, hashes[i]);
    (is_known ? plan.moved : plan.unknown).add({.file = files[i], .sha256 = hashes[i]});
  }
}

// Tells facespan's own copies, the possible companions and the rest apart. That takes their
// headers, so it is asked only of the unknown files.
void look_at_headers(const Gallery& gallery, const FolderSearches& searches,
                     const ScanListing& listing, const std::vector<FileStamp>& files,
                     ScanPlan& plan) {
  std::vector<bool> is_wanted(files.size());
  for (std::size_t i = 0; i < files.size(); ++i)
    is_wanted[i] =
        listing.wanted_copies.size() > 0 && listing.wanted_copies.contains(files[i].path);
  std::vector<std::optional<ShotFile>> shots(files.size());  // None for facespan's own copies.
  parallel_for(std::ssize(files), [&](Index i) {
    const Path& path = files[i].path;
    if (is_wanted[i] || !has_mark(path, kOwnMark))
      shots[i] = may_be_companion(path) ? ShotFile::of(path) : ShotFile();
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!shots[i] && !gallery.media_at(files[i].path)) {
      ++plan.own_copies;
    } else if (shots[i] && !shots[i]->shot.empty()) {
      plan.to_pair.add({files[i], shots[i]->shot, shots[i]->longest_side});
    } else {
      plan.to_read[searches.of(files[i].path)].add({files[i]});
    }
  }
}

}  // namespace

ScanListing list_inputs(const Gallery& gallery, std::span<const Path> inputs) {
  const Library library(gallery);
  ScanListing listing;
  for (const Path& input : inputs) {
    const Path& root = listing.roots.emplace_back(root_of(input));
    if (!has_files_at_or_below(gallery, root) || std::filesystem::exists(input))
      list_input(input, library, listing);
  }
  return listing;
}

ScanPlan plan_scan(const Gallery& gallery, const ScanListing& listing,
                   const FolderSearches& searches) {
  ScanPlan plan;
  for (const Path& root : listing.roots) {
    for_each_companion_at_or_below(gallery, root, [&](const Path& path) {
      if (!listing.files.contains(path)) plan.stale_pairs.push_back(path);
    });
  }
  listing.files.for_each_batch(kFilesAtOnce, [&](auto entries) {
    compare_with_gallery(gallery, searches, files_of(entries), plan);
  });
  if (plan.unknown.size() == 0) return plan;
  Progress progress("Looking at the new files", plan.unknown.size());
  plan.unknown.for_each_batch(kFilesAtOnce, [&](auto entries) {
    look_at_headers(gallery, searches, listing, files_of(entries), plan);
    progress.advance(std::ssize(entries));
  });
  return plan;
}

}  // namespace facespan
