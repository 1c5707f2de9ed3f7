#pragma once

// Bringing a gallery of an earlier format up to date.

#include <functional>

#include "facespan/gallery/gallery.h"

namespace SQLite {
class Database;
}

namespace facespan {

constexpr int kGalleryFormat = 3;
constexpr int kOldestGalleryFormat = 2;

// From format 2, in one transaction. It needs neither photos nor networks.
void migrate(SQLite::Database& database);

// What format 2 did not store, and only the photos can give.
std::vector<std::pair<MediaId, Path>> files_of_outdated_media(const Gallery& gallery,
                                                              const Path& folder);
std::vector<std::pair<FaceId, Path>> files_of_unmeasured_appearances(const Gallery& gallery,
                                                                     const Path& folder);
void store_sharpness(Gallery& gallery, FaceId face, std::optional<float> sharpness);
void store_tags(Gallery& gallery, MediaId media, const Tags& tags);

// For a photo whose pixels may now decode otherwise, as by its colour profile. It stays the same
// photo, and is searched again if they do and it had no face.
void renew_fingerprint(Gallery& gallery, MediaId media, const std::string& fingerprint);
void mark_unscanned(Gallery& gallery, MediaId media);

}  // namespace facespan
