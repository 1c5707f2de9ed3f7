#include "facespan/gallery/ingest/scan_plan.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/ingest/plan.h"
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
    return has_only_copies = is_own_output(photo.path);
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

// Whether it is a companion that is still paired with its photo.
bool is_still_paired(const Gallery& gallery, const FileStamp& file, ScanPlan& plan) {
  const auto pair =
      may_be_companion(file.path) ? stored_companion(gallery, file.path) : std::nullopt;
  if (pair && pair->file == file && is_unchanged(gallery, pair->photo)) return true;
  if (pair) plan.stale_pairs.push_back(file.path);
  return false;
}

// Tells the unchanged, the moved and the unknown files apart.
void compare_with_gallery(const Gallery& gallery, const FolderSearches& searches,
                          std::vector<FileStamp> files, ScanPlan& plan) {
  plan.paired += std::erase_if(
      files, [&](const FileStamp& file) { return is_still_paired(gallery, file, plan); });
  std::vector<PlannedFile> planned = hash_files(gallery, files, Hashing::kKnownSizes);
  const Snapshot snapshot(gallery);
  for (PlannedFile& file : planned) {
    const Path& path = file.stamp.path;
    file.choose_step(gallery, searches.searched_like(path));
    if (file.step != PlannedFile::Step::kKeep) {
      (file.step == PlannedFile::Step::kLink ? plan.moved : plan.unknown)
          .add({.file = file.stamp, .sha256 = file.sha256});
      continue;
    }
    ++plan.unchanged;
    // It was searched before its photo came, if that has come.
    if (const auto stored = may_be_companion(path) ? stored_capture(gallery, path) : std::nullopt)
      plan.to_pair.add({file.stamp, stored->capture, stored->longest_side});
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
  std::vector<std::optional<CaptureFile>> captures(
      files.size());  // None for facespan's own copies.
  parallel_for(std::ssize(files), [&](Index i) {
    const Path& path = files[i].path;
    if (is_wanted[i] || !is_own_output(path))
      captures[i] = may_be_companion(path) ? CaptureFile::of(path) : CaptureFile();
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!captures[i] && !gallery.media_at(files[i].path)) {
      ++plan.own_copies;
    } else if (captures[i] && !captures[i]->capture.empty()) {
      plan.to_pair.add({files[i], captures[i]->capture, captures[i]->longest_side});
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
