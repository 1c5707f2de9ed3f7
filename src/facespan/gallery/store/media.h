#pragma once

// Photos and videos, whatever files hold them.

#include "facespan/gallery/contents.h"

namespace facespan {

struct FileHash {
  std::int64_t bytes = 0;
  std::string sha256;
};
std::vector<FileHash> file_hashes(const Gallery& gallery, MediaId media);

// The photo or video with its key or its fingerprint. One with a key is also known by `files` that
// hold it, as the gallery may have only the one of these two and `content` only the other.
std::optional<MediaId> find_media(const Gallery& gallery, const Content& content,
                                  std::span<const FileHash> files = {});

// Adds it, unless it is `known`. That row then takes what it lacks, such as the key.
MediaId store_media(Gallery& gallery, const Content& content, std::optional<MediaId> known);

Content stored_content(const Gallery& gallery, MediaId media);  // Without a thumbnail.
void mark_scanned(Gallery& gallery, MediaId media);
bool is_scanned(const Gallery& gallery, MediaId media);  // Not if it was only enrolled.

// Drops a photo or video that no file holds, but for what users did to it and no later version has
// taken over.
void drop_if_abandoned(Gallery& gallery, MediaId media);

std::vector<MediaId> media_without_files(const Gallery& gallery);
std::vector<MediaId> scanned_media_without_files(const Gallery& gallery);
std::vector<MediaId> all_photos(const Gallery& gallery);

// Those that have a file at or below `folder`. Dates are as "2019", "2019-07" or "2019-07-14", and
// both count. With either, those that do not say when they were taken are left out.
enum class MediaOrder { kByPath, kNewestFirst };
std::vector<MediaId> list_media(const Gallery& gallery, const Path& folder, const std::string& from,
                                const std::string& to, MediaOrder order);

std::vector<MediaId> undated_media(const Gallery& gallery, const Path& folder);

std::optional<PerceptualHash> stored_hash(const Gallery& gallery, MediaId media);

struct Overview {
  std::int64_t media = 0;    // Photos and videos that have a file.
  std::int64_t named = 0;    // Faces.
  std::int64_t unnamed = 0;  // Less the hidden ones.
};
Overview overview(const Gallery& gallery);

// A random number that tells this gallery from any other.
std::int64_t identity_of(const Gallery& gallery);

}  // namespace facespan
