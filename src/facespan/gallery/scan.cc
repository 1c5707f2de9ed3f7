#include "facespan/gallery/scan.h"

#include <unordered_set>
#include <variant>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/face/follow.h"
#include "facespan/gallery/carry.h"
#include "facespan/gallery/migration.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/rescan.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFilesAtOnce = 512;  // Few enough that other processes soon get their turn.

// As the gallery has the paths below it.
Path root_of(const Path& input) {
  const Path root =
      fs::is_regular_file(input) ? stored_path(input) : fs::weakly_canonical(fs::absolute(input));
  return root.has_filename() ? root : root.parent_path();
}

std::vector<Path> stored_below(const Gallery& gallery, const Path& root) {
  std::vector<Path> paths;
  for (Sql query(gallery, "SELECT path FROM files WHERE " + kAtOrBelow, root.native());
       query.executeStep();) {
    paths.emplace_back(query.text(0));
  }
  return paths;
}

// Those of a photo or video that no file holds.
std::vector<FaceId> homeless_faces(const Gallery& gallery, MediaId media) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE media = ?1 AND NOT EXISTS (SELECT 1 FROM files WHERE "
             "media = ?1)",
             media)
      .all();
}

std::string file_hash(const Path& path) {
  check_photo_file(path);
  try {
    return sha256_of_file(path);
  } catch (const InputError& error) {
    throw PhotoError(path, error.what());
  }
}

}  // namespace

ScannedFile read_for_scan(const FileStamp& file, const FaceReader& reader,
                          const Calibration& calibration) {
  ScannedFile scanned{file, file_hash(file.path)};
  if (!is_video(file.path)) {
    const Image photo = read_image(file.path);
    scanned.faces = read_faces(photo, reader);
    scanned.content = Content::of(photo, scanned.faces);
    return scanned;
  }
  VideoReader video(file.path);
  const Followed followed = follow_faces(
      video, reader.detector(), {.recognition = Recognition(reader.encoder(), calibration)},
      [&](const Track& track) { scanned.faces.push_back(NewFace::of(track)); });

  scanned.content = Content::of(file.path, scanned.sha256, followed, scanned.faces);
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
      // Format 2 did not say how a file was searched. It is again only if the user says how.
      is_searched_so_(search ? "search IS ?1" : "coalesce(search = ?1, 1)") {
  gallery.check_encoder(encoder_);
  std::vector<Path> present;
  for (const Path& input : inputs) {
    const std::vector<Path> stored = stored_below(gallery, root_of(input));
    if (stored.empty() || fs::exists(input)) present.push_back(input);
    unlisted_.insert(stored.begin(), stored.end());
  }
  const PhotoListing listing = list_photos(present, Media::kPhotosAndVideos);
  report_.skipped = listing.skipped;
  for (const Path& input : inputs) {
    if (search) {
      searches_.remember(gallery, root_of(input), *search);
    } else {
      searches_.follow_move(gallery, root_of(input), listing.photos);
    }
  }

  std::unordered_set<std::string> listed;
  std::vector<FileStamp> files;
  for (const PhotoFile& photo : listing.photos) {
    try {
      FileStamp file = FileStamp::of(photo.path);
      unlisted_.erase(file.path);
      if (listed.insert(file.path).second) files.push_back(std::move(file));
    } catch (const PhotoError& error) {
      skip({photo.path, error.cause()});
    }
    if (files.size() == kFilesAtOnce) sort_out(std::exchange(files, {}));
  }
  sort_out(files);
  report_.files = std::ssize(listed);
  gallery.adopt_calibration(encoder_, calibration_);
  fill_in_from_photos(gallery, [&](const Path& path) { return listed.contains(path); });

  if (pending_.empty()) return;
  for (const FileStamp& file : pending_ | std::views::values | std::views::join)
    listed.erase(file.path);
  // One that is listed and not pending is as it was. Any other must be, if it is there at all.
  versions_.emplace(gallery, calibration_, [&](const Path& path) {
    return !listed.contains(path) && !is_unchanged(gallery, path);
  });
}

void Scan::sort_out(std::vector<FileStamp> files) {
  const std::string scanned =
      "SELECT media FROM files JOIN media ON media = id WHERE scanned AND " + is_searched_so_;
  std::vector<bool> may_be_known;
  {
    const Snapshot snapshot(gallery_);
    Sql unchanged(gallery_, scanned + " AND path = ? AND bytes = ? AND modified = ?");
    report_.unchanged += std::erase_if(files, [&](const FileStamp& file) {
      return unchanged.with(searches_.of(file.path), file.path.native(), file.bytes, file.modified)
          .first();
    });
    // Only a file of a size that the gallery has can be a known one, and worth hashing now.
    Sql of_size(gallery_, scanned + " AND bytes = ?");
    for (const FileStamp& file : files) {
      may_be_known.push_back(of_size.with(searches_.of(file.path), file.bytes).first().has_value());
    }
  }

  std::vector<std::string> hashes(files.size());
  parallel_for(std::ssize(files), [&](Index i) {
    try {
      if (may_be_known[i]) hashes[i] = file_hash(files[i].path);
    } catch (const PhotoError&) {
      return;  // It is pending then, and fails again where that is reported.
    }
  });
  const auto put_off = [&](const FileStamp& file) {
    pending_[searches_.of(file.path)].push_back(file);
  };
  if (std::ranges::all_of(hashes, &std::string::empty)) {
    std::ranges::for_each(files, put_off);
    return;
  }
  transact(gallery_, [&] {
    Sql same(gallery_, scanned + " AND bytes = ? AND sha256 = ?");
    std::vector<std::optional<MediaId>> known(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
      known[i] = same.with(searches_.of(files[i].path), files[i].bytes, hashes[i]).first();
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (known[i]) {
        ++report_.moved;
        link(files[i], hashes[i], *known[i]);
      } else {
        put_off(files[i]);
      }
    }
  });
}

void Scan::link(const FileStamp& file, const std::string& sha256, MediaId media) {
  note_former_roots(media);
  if (const auto before = link_file(gallery_, file, sha256, media)) replaced_[*before] = file.path;
  Sql(gallery_, "UPDATE files SET search = ? WHERE path = ?", searches_.of(file.path),
      file.path.native())
      .exec();
}

// A photo that has come from a folder that is no more shows that the folder was moved.
void Scan::note_former_roots(MediaId media) {
  if (!prune_) return;
  for (Sql query(gallery_, "SELECT path FROM files WHERE media = ? LIMIT 8", media);
       query.executeStep();) {
    Path root = query.text(0);
    std::error_code error;
    if (fs::exists(root, error) || error) continue;
    // Up to the first folder that still holds something.
    while (root.has_relative_path() && (fs::is_empty(root.parent_path(), error) || error)) {
      root = root.parent_path();
    }
    if (root.has_relative_path()) former_roots_.insert(root);
  }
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
  const bool is_searched = Sql(gallery_,
                               "SELECT 1 FROM files JOIN media ON media = id WHERE scanned AND " +
                                   is_searched_so_ + " AND id = ?",
                               searches_.of(scanned.file.path), media)
                               .first()
                               .has_value();
  std::optional<MediaId> before = gallery_.media_at(scanned.file.path);
  if (before == media) before.reset();
  const std::vector<EarlierVersion> versions =
      versions_->versions_of(media, scanned.content, scanned.faces, before);
  link(scanned.file, scanned.sha256, media);

  for (const EarlierVersion& version : versions) {
    carry_erasures(gallery_, version, media, thumbnail);
    note_former_roots(version.media);
  }
  if (!is_searched) {
    Sql(gallery_, "UPDATE media SET scanned = 1 WHERE id = ?", media).exec();
    // A copy in a folder that is searched otherwise keeps the faces that were found there.
    const bool is_only_search = std::ranges::all_of(
        gallery_.media(media).paths,
        [&](const Path& path) { return searches_.of(path) == searches_.of(scanned.file.path); });
    report_.faces += store_found_faces(gallery_, media, scanned.faces, is_only_search);
  }
  for (const EarlierVersion& version : versions) {
    carry_labels(gallery_, version, media, thumbnail, calibration_);
    replaced_.try_emplace(version.media);
  }
}

void Scan::drop_deleted_files() {
  for (const Path& root : former_roots_) {
    const std::vector<Path> stored = stored_below(gallery_, root);
    unlisted_.insert(stored.begin(), stored.end());
  }
  std::vector<Path> deleted;
  for (const Path& path : unlisted_) {
    const std::optional<MediaId> media = gallery_.media_at(path);
    std::error_code error;
    if (!media || fs::symlink_status(path, error).type() != fs::file_type::not_found) continue;
    const bool has_moved = fs::exists(gallery_.media(*media).paths.front(), error);
    if (has_moved || prune_ || is_deleted(path)) {
      deleted.push_back(path);
      report_.removed += has_moved ? 0 : 1;
    } else {
      ++report_.out_of_reach;
    }
  }
  // A scan that was killed may have left some.
  for (const MediaId media :
       Sql(gallery_, "SELECT id FROM media WHERE scanned AND id NOT IN (SELECT media FROM files)")
           .all()) {
    replaced_.try_emplace(media);
  }
  if (deleted.empty() && replaced_.empty()) return;
  transact(gallery_, [&] {
    Sql remove(gallery_, "DELETE FROM files WHERE path = ? RETURNING media");
    for (const Path& path : deleted) {
      if (const auto media = remove.with(path.native()).first()) replaced_[*media] = path;
    }
    for (const Path& root : former_roots_)
      searches_.remember(gallery_, root, std::string(searches_.of(root.parent_path())));
    for (const MediaId media : replaced_ | std::views::keys) drop_if_abandoned(gallery_, media);
  });
}

// A photo that was saved under a new name may have been scanned before the first was deleted.
void Scan::attach_to_later_versions() {
  std::vector<FaceId> homeless;
  for (const auto& [media, path] : replaced_) {
    if (!path.empty())
      std::ranges::copy(homeless_faces(gallery_, media), std::back_inserter(homeless));
  }
  for (const auto& pair : VersionIndex::later_candidates(gallery_, homeless, calibration_)) {
    const MediaId from = pair.first;
    const MediaId to = pair.second;
    try {
      if (homeless_faces(gallery_, from).empty()) continue;
      const auto later =
          Thumbnail::of(read_image(current_file(gallery_, gallery_.media(to).paths)));
      transact(gallery_, [&] {
        std::vector<Box> boxes;
        for (const StoredFace& one : gallery_.faces(gallery_.faces_in(to)))
          boxes.push_back(one.face.box);
        const EarlierVersion version = place_version(gallery_, from, to, later, boxes);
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
  const Snapshot snapshot(gallery_);
  for (const auto& [media, path] : replaced_) {
    for (const StoredFace& face : gallery_.faces(homeless_faces(gallery_, media))) {
      if (path.empty() || !face.label.name) continue;
      report_.lost_labels.push_back({face.id, *face.label.name, path});
    }
  }
  return report_;
}

}  // namespace facespan
