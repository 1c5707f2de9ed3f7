#pragma once

// Bringing a gallery of an earlier format up to date.

#include <functional>

#include "facespan/gallery/contents.h"

namespace SQLite {
class Database;
}

namespace facespan {

constexpr int kGalleryFormat = 4;
constexpr int kOldestGalleryFormat = 2;

// From any earlier format, in one transaction. It needs neither photos nor networks.
void migrate(SQLite::Database& database);

// What format 2 did not store, and only the photos can give.
std::vector<std::pair<MediaId, Path>> files_of_outdated_media(const Gallery& gallery,
                                                              const Path& folder);
std::vector<std::pair<FaceId, Path>> files_of_unmeasured_appearances(const Gallery& gallery,
                                                                     const Path& folder);
void store_sharpness(Gallery& gallery, FaceId face, std::optional<float> sharpness);
void store_tags(Gallery& gallery, MediaId media, const Tags& tags);

// A face is outdated if an earlier format stored it and it lies near its photo's edge. Its
// embedding was made of a crop with streaks beyond the edge, and its picture was slid inward.
bool is_outdated(const Gallery& gallery, FaceId face);
std::vector<std::pair<FaceId, Path>> files_of_outdated_faces(const Gallery& gallery,
                                                             const Path& folder);  // By photo.
void renew_face(Gallery& gallery, FaceId face, const NewFace& renewed);

// For a photo whose pixels may now decode otherwise, as by its colour profile. It stays the same
// photo, and is searched again if they do and it had no face.
void renew_fingerprint(Gallery& gallery, MediaId media, const std::string& fingerprint);
void mark_unscanned(Gallery& gallery, MediaId media);

}  // namespace facespan
