#include "facespan/gallery/ingest/scan.h"

#include "facespan/core/atomic_file.h"
#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/face/track/follow.h"
#include "facespan/gallery/ingest/backfill.h"
#include "facespan/gallery/ingest/carry.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/ingest/rescan.h"
#include "facespan/gallery/interchange/photo_names.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/own_mark.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFilesAtOnce = 512;  // Few enough that other processes soon get their turn.

std::string file_hash(const Path& path) {
  check_photo_file(path);
  try {
    return sha256_of_file(path);
  } catch (const InputError& error) {
    throw PhotoError(path, error.what());
  }
}

}  // namespace

ScannedFile read_for_scan(const FileStamp& file, const FaceAnalyser& analyser,
                          const Calibration& calibration) {
  ScannedFile scanned{file, file_hash(file.path)};
  if (!is_video(file.path)) {
    const TaggedImage photo = read_tagged_image(file.path);
    scanned.faces = read_faces(photo, analyser);
    scanned.content = Content::of(photo, scanned.faces, photo.tags);
    scanned.flaw = photo.tags.flaw();
    return scanned;
  }
  VideoReader video(file.path);
  const Followed followed = follow_faces(
      video, analyser.detector(), {.recognition = Recognition(analyser.encoder(), calibration)},
      [&](const Track& track) { scanned.faces.push_back(NewFace::of(track)); });

  scanned.content = Content::of(video, scanned.sha256, followed, scanned.faces);
  scanned.flaw = followed.flaw;
  return scanned;
}

Scan::Scan(Gallery& gallery, std::span<const Path> inputs, EncoderIdentity encoder,
           Calibration calibration, const std::optional<std::string>& search, bool prune)
    : gallery_(gallery),
      encoder_(std::move(encoder)),
      calibration_(std::move(calibration)),
      searches_(gallery),
      prune_(prune),
      search_is_given_(search.has_value()) {
  gallery.check_encoder(encoder_);
  const Library library(gallery);
  for (const Path& input : inputs) {
    roots_.push_back(root_of(input));
    if (!has_files_at_or_below(gallery, roots_.back()) || fs::exists(input)) list(input, library);
  }
  report_.files = listed_.size();
  if (prune) moves_.emplace(gallery, roots_);
  for (const Path& root : roots_) {
    if (fs::is_directory(root)) add_to_library(gallery, root);
    if (search) {
      searches_.remember(gallery, root, *search);
    } else {
      searches_.follow_move(gallery, root);
    }
  }

  adopt_calibration(gallery, encoder_, calibration_);
  const std::set<Path> anywhere{"/"};  // A link may lead out of the roots.
  fill_in_from_photos(gallery, anywhere, [&](const Path& path) { return listed_.contains(path); });
  pairing_.emplace(gallery, roots_, listed_);
  FileList fresh;
  listed_.for_each_batch(kFilesAtOnce, [&](auto entries) { sort_out(entries, fresh); });
  if (fresh.size() == 0) return;
  Progress progress("Looking at the new files", fresh.size());
  fresh.for_each_batch(kFilesAtOnce, [&](auto entries) { put_off(entries, progress); });

  // One that is listed and not fresh is as it was. Any other must be, if it is there at all.
  versions_.emplace(gallery, calibration_, anywhere, [&](const Path& path) {
    return (fresh.contains(path) || !listed_.contains(path)) && !is_unchanged(gallery, path);
  });
}

// Whether facespan made a file is asked only of those that are to be read: see put_off().
void Scan::list(const Path& input, const Library& library) {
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
      listed_.add({.file = FileStamp::of(photo.path), .number = has_only_copies ? 1 : 0});
    } catch (const PhotoError& error) {
      skip({photo.path, error.cause()});
    }
    return true;
  };
  walk_photos(input, Media::kPhotosAndVideos, look_at, is_excluded);
  const PhotoListing rest = walk_photos(input, Media::kPhotosAndVideos, add, is_excluded);
  std::ranges::copy(rest.skipped, std::back_inserter(report_.skipped));
  report_.passed_over += rest.passed_over;
}

// A file whose search was not recorded is searched again only if the user says how.
SearchedFiles Scan::searched_as(const Path& file) const {
  return {gallery_, searches_.of(file), !search_is_given_};
}

// Adds to `fresh` those that must be read.
void Scan::sort_out(std::span<const FileList::Entry> entries, FileList& fresh) {
  std::vector<FileStamp> files = files_of(entries);
  pairing_->pass_over_paired(files);
  auto entry = entries.begin();
  for (const FileStamp& file : unknown_among(std::move(files))) {
    while (entry->file != file) ++entry;  // They are in the same order.
    fresh.add(*entry);
  }
}

// Counts the files that are unchanged, and records those that were moved or copied.
std::vector<FileStamp> Scan::unknown_among(std::vector<FileStamp> files) {
  std::vector<bool> may_be_known;
  {
    const Snapshot snapshot(gallery_);
    report_.unchanged += std::erase_if(files, [&](const FileStamp& file) {
      if (!searched_as(file.path).have(file)) return false;
      pairing_->add_stored(file);
      return true;
    });
    // Only a file of a size that the gallery has can be a known one, and worth hashing now.
    for (const FileStamp& file : files)
      may_be_known.push_back(has_file_of_size(gallery_, file.bytes));
  }

  std::vector<std::string> hashes(files.size());
  parallel_for(std::ssize(files), [&](Index i) {
    try {
      if (may_be_known[i]) hashes[i] = file_hash(files[i].path);
    } catch (const PhotoError&) {
      return;  // It is pending then, and fails again where that is reported.
    }
  });
  if (std::ranges::all_of(hashes, &std::string::empty)) return files;
  std::vector<FileStamp> fresh;
  transact(gallery_, [&] {
    std::vector<std::optional<MediaId>> known(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
      known[i] = searched_as(files[i].path).with_content(files[i].bytes, hashes[i]);
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (known[i]) {
        ++report_.moved;
        link(files[i], hashes[i], *known[i]);
      } else {
        fresh.push_back(files[i]);
      }
    }
  });
  return fresh;
}

void Scan::put_off(std::span<const FileList::Entry> entries, Progress& progress) {
  const std::vector<FileStamp> files = files_of(entries);
  std::vector<std::optional<ShotFile>> shots(files.size());  // None for facespan's own copies.
  parallel_for(std::ssize(files), [&](Index i) {
    const Path& path = files[i].path;
    if (entries[i].number == 1 || !has_mark(path, kOwnMark))
      shots[i] = may_be_companion(path) ? ShotFile::of(path) : ShotFile();
    progress.advance();
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!shots[i] && !gallery_.media_at(files[i].path)) {
      ++report_.passed_over.own_copies;
    } else if (shots[i] && !shots[i]->shot.empty()) {
      pairing_->add_new(files[i], *shots[i]);
    } else {
      pending_[searches_.of(files[i].path)].add({files[i]});
    }
  }
}

void Scan::pair_companions() {
  commit();
  pending_.clear();
  pairing_->settle([&](const FileStamp& file) { pending_[searches_.of(file.path)].add({file}); });
  report_.passed_over.companions = pairing_->paired();
  report_.unchanged -= pairing_->dropped();
  report_.files -= report_.passed_over.companions + report_.passed_over.own_copies;
}

void Scan::link(const FileStamp& file, const std::string& sha256, MediaId media) {
  if (moves_) moves_->note_arrival(media);
  if (const auto before = link_file(gallery_, file, sha256, media)) replaced_[*before] = file.path;
  record_search(gallery_, file.path, searches_.of(file.path));
}

void Scan::take(ScannedFile scanned) {
  if (!scanned.flaw.empty()) report_.incomplete.push_back({scanned.file.path, scanned.flaw});
  taken_.push_back(std::move(scanned));
  if (taken_.size() >= kFilesAtOnce ||
      std::chrono::steady_clock::now() - last_commit_ > std::chrono::seconds(1)) {
    commit();
  }
}

void Scan::commit() {
  if (taken_.empty()) return;
  const StopScope unstoppable({});
  transact(gallery_, [&] {
    use_encoder(gallery_, encoder_);
    for (const ScannedFile& scanned : taken_) store(scanned);
  });
  taken_.clear();
  last_commit_ = std::chrono::steady_clock::now();
}

void Scan::store(const ScannedFile& scanned) {
  ++report_.read;
  const Thumbnail& thumbnail = scanned.content.thumbnail;
  const MediaId media = store_media(gallery_, scanned.content);
  // It may have been searched so from a copy, or by another process.
  const SearchedFiles searched = searched_as(scanned.file.path);
  const bool is_searched = searched.hold(media);
  std::optional<MediaId> before = gallery_.media_at(scanned.file.path);
  if (before == media) before.reset();
  const std::vector<EarlierVersion> versions =
      versions_->versions_of(media, scanned.content, scanned.faces, before);
  link(scanned.file, scanned.sha256, media);

  for (const EarlierVersion& version : versions) {
    carry_erasures(gallery_, version, media, thumbnail);
    if (moves_) moves_->note_arrival(version.media);
  }
  if (!is_searched) {
    mark_scanned(gallery_, media);
    // A copy in a folder that is searched otherwise keeps the faces that were found there.
    const bool is_only_search = std::ranges::all_of(
        gallery_.media(media).paths,
        [&](const Path& path) { return searches_.of(path) == searched.search; });
    report_.faces += store_found_faces(gallery_, media, scanned.faces, is_only_search);
  }
  for (const EarlierVersion& version : versions) {
    carry_labels(gallery_, version, media, thumbnail, calibration_);
    replaced_.try_emplace(version.media);
  }
  if (!scanned.content.seconds && has_names_to_import(gallery_, media, scanned.file.path))
    ++report_.with_names;
}

// Of those that the gallery has below the inputs and `roots`; also those that a ".nomedia" has come
// to hide. It counts the others that are missing.
std::vector<Path> Scan::deleted_files(std::set<Path> roots) {
  std::vector<Path> deleted;
  std::map<MediaId, bool> is_elsewhere;  // Asked once, as a photo may have thousands of copies.
  const Library library(gallery_);
  const auto look_for = [&](const Path& path) {
    const std::optional<MediaId> media =
        listed_.contains(path) ? std::nullopt : gallery_.media_at(path);
    if (!media) return;
    std::error_code error;
    if (fs::symlink_status(path, error).type() != fs::file_type::not_found) {
      if (!library.hides(path) || !is_scanned(gallery_, *media)) return;
      deleted.push_back(path);
      ++report_.removed;
      return;
    }
    if (!is_elsewhere.contains(*media))
      is_elsewhere[*media] = fs::exists(gallery_.media(*media).paths.front(), error);
    const bool has_moved = is_elsewhere[*media];
    if (has_moved || prune_ || is_deleted(path)) {
      deleted.push_back(path);
      report_.removed += has_moved ? 0 : 1;
    } else {
      ++report_.out_of_reach;
    }
  };
  roots.insert(roots_.begin(), roots_.end());
  std::optional<Path> last;  // What lies within it comes right after it.
  for (const Path& root : roots) {
    if (last && lies_within(root, *last)) continue;
    for_each_file_at_or_below(gallery_, root, look_for);
    last = root;
  }
  return deleted;
}

void Scan::drop_deleted_files() {
  const std::set<Path> moved = moves_ ? moves_->moved_folders() : std::set<Path>();
  const std::vector<Path> deleted = deleted_files(moved);
  // A scan that was killed may have left some.
  for (const MediaId media : scanned_media_without_files(gallery_)) replaced_.try_emplace(media);
  if (deleted.empty() && replaced_.empty()) return;
  transact(gallery_, [&] {
    for (const Path& path : deleted) {
      if (const auto media = unlink_file(gallery_, path)) replaced_[*media] = path;
    }
    for (const Path& root : moved)
      searches_.remember(gallery_, root, std::string(searches_.of(root.parent_path())));
    for (const MediaId media : replaced_ | std::views::keys) drop_if_abandoned(gallery_, media);
  });
}

// A photo that was saved under a new name may have been scanned before the first was deleted.
void Scan::attach_to_later_versions() {
  std::vector<FaceId> homeless;
  for (const auto& [media, path] : replaced_) {
    if (!path.empty())
      std::ranges::copy(homeless_faces_in(gallery_, media), std::back_inserter(homeless));
  }
  for (const auto& pair : VersionIndex::later_candidates(gallery_, homeless, calibration_)) {
    const MediaId from = pair.first;
    const MediaId to = pair.second;
    try {
      if (homeless_faces_in(gallery_, from).empty()) continue;
      const auto later =
          Thumbnail::of(read_image(current_file(gallery_, gallery_.media(to).paths)));
      transact(gallery_, [&] {
        const EarlierVersion version =
            place_version(gallery_, from, to, later, boxes_in(gallery_, to));
        if (!version.placement) return;
        carry_erasures(gallery_, version, to, later);
        carry_labels(gallery_, version, to, later, calibration_);
        drop_if_abandoned(gallery_, from);
      });
    } catch (const PhotoError&) {
      continue;  // It is out of reach, so the label is reported as lost.
    }
  }
}

ScanReport Scan::finish() {
  commit();
  drop_deleted_files();
  attach_to_later_versions();
  drop_vanished_folders(gallery_, prune_ ? roots_ : std::vector<Path>());
  const Snapshot snapshot(gallery_);
  for (const auto& [media, path] : replaced_) {
    for (const StoredFace& face : gallery_.faces(homeless_faces_in(gallery_, media))) {
      if (path.empty() || !face.label.name) continue;
      report_.lost_labels.push_back({face.id, *face.label.name, path});
    }
  }
  return report_;
}

}  // namespace facespan
