#include "facespan/gallery/scan.h"

#include <unordered_set>
#include <variant>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/face/follow.h"
#include "facespan/gallery/migration.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/rescan.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFilesAtOnce = 512;  // Few enough that other processes soon get their turn.

// The stored files at or below `input`.
std::vector<Path> stored_below(const Gallery& gallery, const Path& input) {
  std::string root =
      fs::is_regular_file(input) ? stored_path(input) : fs::weakly_canonical(fs::absolute(input));
  if (root.ends_with('/')) root.pop_back();
  std::vector<Path> paths;
  // '0' is the character after '/'.
  for (Sql query(gallery, "SELECT path FROM files WHERE path = ? OR (path > ? AND path < ?)", root,
                 root + '/', root + '0');
       query.executeStep();) {
    paths.emplace_back(query.text(0));
  }
  return paths;
}

std::string hash_of(const Path& path) {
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
  ScannedFile scanned{file, hash_of(file.path)};
  if (!is_video(file.path)) {
    const Image photo = read_image(file.path);
    scanned.faces = read_faces(photo, reader);
    scanned.content = Content::of(photo, std::ssize(scanned.faces));
    return scanned;
  }
  VideoReader video(file.path);
  const Followed followed = follow_faces(
      video, reader.detector(), {.recognition = Recognition(reader.encoder(), calibration)},
      [&](const Track& track) { scanned.faces.push_back(NewFace::of(track)); });

  scanned.content = {scanned.sha256, followed.size, followed.seconds,
                     static_cast<int>(scanned.faces.size())};
  scanned.flaw = followed.flaw;
  return scanned;
}

Scan::Scan(Gallery& gallery, std::span<const Path> inputs, EncoderIdentity encoder,
           const Calibration& calibration, const ScanOptions& options)
    : gallery_(gallery),
      encoder_(std::move(encoder)),
      same_person_(MatchRule::for_pairs(calibration, 1e-4)),
      options_(options) {
  gallery.check_encoder(encoder_);
  std::vector<Path> present;
  for (const Path& input : inputs) {
    const std::vector<Path> stored = stored_below(gallery, input);
    if (stored.empty() || fs::exists(input)) present.push_back(input);
    unlisted_.insert(unlisted_.end(), stored.begin(), stored.end());
  }
  const PhotoListing listing = list_photos(present, Media::kPhotosAndVideos);
  report_.skipped = listing.skipped;

  std::unordered_set<std::string> listed;
  std::vector<FileStamp> files;
  for (const PhotoFile& photo : listing.photos) {
    try {
      FileStamp file = FileStamp::of(photo.path);
      if (listed.insert(file.path).second) files.push_back(std::move(file));
    } catch (const PhotoError& error) {
      skip({photo.path, error.cause()});
    }
    if (files.size() == kFilesAtOnce) sort_out(std::exchange(files, {}));
  }
  sort_out(files);
  report_.files = std::ssize(listed);
  gallery.adopt_calibration(encoder_, calibration);
  fill_in_sharpness(gallery, [&](const Path& path) { return listed.contains(path); });
  std::erase_if(unlisted_, [&](const Path& path) { return !listed.insert(path).second; });
}

void Scan::sort_out(std::vector<FileStamp> files) {
  const std::string scanned = "SELECT media FROM files JOIN media ON media = id WHERE scanned AND ";
  std::vector<bool> may_be_known;
  {
    const Snapshot snapshot(gallery_);
    Sql unchanged(gallery_, scanned + "path = ? AND bytes = ? AND modified = ?");
    report_.unchanged += std::erase_if(files, [&](const FileStamp& file) {
      return unchanged.with(file.path.native(), file.bytes, file.modified).first();
    });
    // Only a file of a size that the gallery has can be a known one, and worth hashing now.
    Sql of_size(gallery_, scanned + "bytes = ?");
    for (const FileStamp& file : files)
      may_be_known.push_back(of_size.with(file.bytes).first().has_value());
  }
  std::vector<std::string> hashes(files.size());
  parallel_for(std::ssize(files), [&](Index i) {
    try {
      if (may_be_known[i]) hashes[i] = hash_of(files[i].path);
    } catch (const PhotoError&) {
      return;  // It is pending then, and fails again where that is reported.
    }
  });
  if (std::ranges::all_of(hashes, &std::string::empty)) {
    pending_.insert(pending_.end(), files.begin(), files.end());
    return;
  }
  transact(gallery_, [&] {
    Sql same(gallery_, scanned + "bytes = ? AND sha256 = ?");
    std::vector<std::optional<MediaId>> known(files.size());
    for (std::size_t i = 0; i < files.size(); ++i)
      known[i] = same.with(files[i].bytes, hashes[i]).first();
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!known[i]) {
        pending_.push_back(files[i]);
        continue;
      }
      ++report_.moved;
      if (const auto before = link_file(gallery_, files[i], hashes[i], *known[i])) {
        replaced_.push_back(*before);
      }
    }
  });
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
  const MediaId media = store_media(gallery_, scanned.content);
  const std::optional<MediaId> before = link_file(gallery_, scanned.file, scanned.sha256, media);
  if (before) replaced_.push_back(*before);
  // It may have been scanned from a copy, or by another process.
  if (Sql(gallery_, "UPDATE media SET scanned = 1 WHERE id = ? AND NOT scanned", media).exec() >
      0) {
    if (before) carry_erasures(gallery_, *before, media);
    report_.faces += add_unseen_faces(gallery_, media, scanned.faces);
  }
  if (before) carry_labels(gallery_, *before, media, same_person_);
}

ScanReport Scan::finish() {
  commit();
  std::vector<Path> deleted;
  for (const Path& path : unlisted_) {
    const std::optional<MediaId> media = gallery_.media_at(path);
    std::error_code error;
    if (!media || fs::symlink_status(path, error).type() != fs::file_type::not_found) continue;
    const bool has_moved = fs::exists(gallery_.media(*media).paths.front(), error);
    if (has_moved || options_.prune || is_deleted(path)) {
      deleted.push_back(path);
      report_.removed += has_moved ? 0 : 1;
    } else {
      ++report_.out_of_reach;
    }
  }
  if (deleted.empty() && replaced_.empty()) return report_;
  transact(gallery_, [&] {
    Sql remove(gallery_, "DELETE FROM files WHERE path = ? RETURNING media");
    for (const Path& path : deleted) {
      const std::optional<MediaId> media = remove.with(path.native()).first();
      if (media) replaced_.push_back(*media);
    }
    for (const MediaId media : replaced_) drop_if_abandoned(gallery_, media);
  });
  return report_;
}

ScanReport scan(Gallery& gallery, std::span<const Path> inputs, const FaceReader& reader,
                const ScanOptions& options) {
  const Calibration calibration = gallery.calibration(reader);
  Scan writer(gallery, inputs, reader.encoder().identity(), calibration, options);
  const std::vector<FileStamp>& pending = writer.pending();
  Progress progress("Scanning", std::ssize(pending));
  parallel_stream(
      std::ssize(pending),
      [&](Index i) -> std::variant<ScannedFile, Skipped> {
        try {
          return read_for_scan(pending[i], reader, calibration);
        } catch (const PhotoError& error) {
          return Skipped{pending[i].path, error.cause()};
        }
      },
      [&](Index, std::variant<ScannedFile, Skipped> outcome) {
        if (auto* scanned = std::get_if<ScannedFile>(&outcome)) {
          writer.take(std::move(*scanned));
        } else {
          writer.skip(std::get<Skipped>(outcome));
        }
        progress.advance();
      });
  return writer.finish();
}

}  // namespace facespan
