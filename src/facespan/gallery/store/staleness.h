#pragma once

// A photo, video or face is stale if an earlier version of its analysis stored it.

#include "facespan/gallery/contents.h"

namespace facespan {

// Those that have a file at or below `folder`, each with such a file. Faces come by photo.
std::vector<std::pair<MediaId, Path>> stale_media(const Gallery& gallery, const Path& folder);
std::vector<std::pair<FaceId, Path>> stale_faces(const Gallery& gallery, const Path& folder);

int version_of_face(const Gallery& gallery, FaceId face);

// It stays the same photo, even if its pixels now decode otherwise, as by its colour profile. It is
// then searched again if it had no face. So is one of another size, of which only a thumbnail was
// read before.
void renew_content(Gallery& gallery, MediaId media, const Content& content);

// Its sharpness and picture, if it is stale.
void renew_face(Gallery& gallery, FaceId face, const NewFace& renewed);

}  // namespace facespan
