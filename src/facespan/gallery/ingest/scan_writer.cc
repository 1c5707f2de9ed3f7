#include "facespan/gallery/ingest/scan_writer.h"

#include "facespan/core/stop.h"
#include "facespan/gallery/labels/carry.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"

namespace facespan {
namespace {

bool is_among(std::span<const Place> places, const NewFace& face) {
  return std::ranges::any_of(places, [&](const Place& place) {
    return place.holds(face.face.box, face.span ? std::optional(face.time) : std::nullopt);
  });
}

// Adds `faces` to the photo or video, but for the forgotten ones and those that it has. With
// `replace`, the faces that it had go first, unless a user has touched them. Returns how many are
// new.
Index store_found_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces,
                        bool replace) {
  const std::vector<Place> before = face_places(gallery, media);
  if (replace) {
    for (const FaceId face : all_faces_in(gallery, media)) drop_if_untouched(gallery, face);
  }
  const std::vector<Place> kept = face_places(gallery, media);
  const std::vector<Place> erased = erased_places(gallery, media);
  Index added = 0;
  for (const NewFace& face : faces) {
    if (is_among(kept, face) || is_among(erased, face)) continue;
    add_face(gallery, media, face);
    if (!is_among(before, face)) ++added;
  }
  return added;
}

}  // namespace

namespace fs = std::filesystem;

ScanWriter::ScanWriter(Gallery& gallery, const ScanListing& listing, FolderSearches& searches,
                       EncoderIdentity encoder, const Calibration& calibration, bool prune,
                       ScanReport& report)
    : gallery_(gallery),
      listing_(listing),
      searches_(searches),
      encoder_(std::move(encoder)),
      calibration_(calibration),
      report_(report) {
  if (prune) pruning_.emplace(gallery, listing.roots);
}

void ScanWriter::begin(ScanPlan& plan) {
  if (!plan.stale_pairs.empty()) {
    transact(gallery_, [&] {
      for (const Path& companion : plan.stale_pairs) drop_companion(gallery_, companion);
    });
  }
  plan.moved.for_each_batch(kFilesAtOnce, [&](auto moved) {
    throw_if_stopped();
    transact(gallery_, [&] { link_moved(moved, plan); });
  });
  if (plan.unknown.size() == 0) return;

  // A file that is listed and not unknown holds what the gallery says. A link may lead anywhere.
  versions_.emplace(gallery_, calibration_, std::set<Path>{"/"}, [&](const Path& path) {
    return (plan.unknown.contains(path) || !listing_.files.contains(path)) &&
           !is_unchanged(gallery_, path);
  });
}

void ScanWriter::link_moved(std::span<const FileList::Entry> moved, ScanPlan& plan) {
  // All are looked up before any is linked, as two files may have changed places.
  std::vector<std::optional<StoredFile>> known(moved.size());
  std::ranges::transform(moved, known.begin(), [&](const FileList::Entry& one) {
    return find_file(gallery_, one.file.bytes, one.sha256, searches_.searched_like(one.file.path));
  });
  for (std::size_t i = 0; i < moved.size(); ++i) {
    if (known[i]) {
      ++report_.moved;
      link(moved[i].file, moved[i].sha256, known[i]->media);
    } else {
      plan.unknown.add(moved[i]);
      plan.to_read[searches_.of(moved[i].file.path)].add(moved[i]);
    }
  }
}

void ScanWriter::link(const FileStamp& file, const std::string& sha256, MediaId media) {
  if (pruning_) pruning_->note_arrival(media);
  if (const auto before = link_file(gallery_, file, sha256, media)) replaced_[*before] = file.path;
  record_search(gallery_, file.path, searches_.of(file.path));
}

void ScanWriter::take(AnalysedFile scanned) {
  if (!scanned.flaw.empty()) report_.incomplete.push_back({scanned.file.path, scanned.flaw});
  batch_.add([this, scanned = std::move(scanned)] { store(scanned); });
}

void ScanWriter::store(const AnalysedFile& scanned) {
  ++report_.read;
  use_encoder(gallery_, encoder_);
  const MediaId media = store_content(gallery_, scanned);
  // It may have been searched so from a copy, or by another process.
  const bool is_searched =
      find_file(gallery_, media, searches_.searched_like(scanned.file.path)).has_value();
  const std::vector<EarlierVersion> versions = versions_->versions_of(
      media, scanned.content, scanned.faces, gallery_.media_at(scanned.file.path));
  link(scanned.file, scanned.sha256, media);

  carry_over(gallery_, versions, media, scanned.content.thumbnail, calibration_, [&] {
    if (is_searched) return;
    mark_scanned(gallery_, media);
    // A copy in a folder that is searched otherwise keeps the faces that were found there.
    const bool is_only_search = std::ranges::all_of(
        gallery_.media(media).paths,
        [&](const Path& path) { return searches_.of(path) == searches_.of(scanned.file.path); });
    report_.faces += store_found_faces(gallery_, media, scanned.faces, is_only_search);
  });
  for (const EarlierVersion& version : versions) {
    if (pruning_) pruning_->note_arrival(version.media);
    replaced_.try_emplace(version.media);
  }
  if (!scanned.content.seconds && names_.has_news(gallery_, media, scanned.file.path))
    ++report_.with_names;
}

// Of those that the gallery has below the inputs and `roots`; also those that a ".nomedia" has come
// to hide. It counts the others that are missing.
std::vector<Path> ScanWriter::deleted_files(std::set<Path> roots) {
  std::vector<Path> deleted;
  std::map<MediaId, bool> is_elsewhere;  // Asked once, as a photo may have thousands of copies.
  const Library library(gallery_);
  const auto look_for = [&](const Path& path) {
    const std::optional<MediaId> media =
        listing_.files.contains(path) ? std::nullopt : gallery_.media_at(path);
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
    if (has_moved || pruning_ || is_deleted(path)) {
      deleted.push_back(path);
      report_.removed += has_moved ? 0 : 1;
    } else {
      ++report_.out_of_reach;
    }
  };
  roots.insert(listing_.roots.begin(), listing_.roots.end());
  std::optional<Path> last;  // What lies within it comes right after it.
  for (const Path& root : roots) {
    if (last && lies_within(root, *last)) continue;
    for_each_file_at_or_below(gallery_, root, look_for);
    last = root;
  }
  return deleted;
}

void ScanWriter::drop_deleted_files() {
  const std::set<Path> moved = pruning_ ? pruning_->moved_folders() : std::set<Path>();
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
void ScanWriter::attach_to_later_versions() {
  std::vector<FaceId> orphaned;
  for (const auto& [media, path] : replaced_) {
    if (!path.empty())
      std::ranges::copy(orphaned_faces_in(gallery_, media), std::back_inserter(orphaned));
  }
  for (const auto& pair : VersionIndex::later_candidates(gallery_, orphaned, calibration_)) {
    const MediaId from = pair.first;
    const MediaId to = pair.second;
    try {
      if (orphaned_faces_in(gallery_, from).empty()) continue;
      const auto later =
          Thumbnail::of(read_image(current_file(gallery_, gallery_.media(to).paths)));
      transact(gallery_, [&] {
        const EarlierVersion version =
            place_version(gallery_, from, to, later, boxes_in(gallery_, to));
        if (!version.placement) return;
        carry_over(gallery_, {&version, 1}, to, later, calibration_, [] {});
        drop_if_abandoned(gallery_, from);
      });
    } catch (const PhotoError&) {
      continue;  // It is out of reach, so the label is reported as lost.
    }
  }
}

void ScanWriter::finish() {
  drop_deleted_files();
  attach_to_later_versions();
  drop_vanished_folders(gallery_, pruning_ ? listing_.roots : std::vector<Path>());
  const Snapshot snapshot(gallery_);
  for (const auto& [media, path] : replaced_) {
    for (const StoredFace& face : gallery_.faces(orphaned_faces_in(gallery_, media))) {
      if (path.empty() || !face.label.name) continue;
      report_.lost_labels.push_back({face.id, *face.label.name, path});
    }
  }
}

}  // namespace facespan
