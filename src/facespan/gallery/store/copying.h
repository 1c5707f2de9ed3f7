#pragma once

// Rows of one gallery in another.

#include "facespan/gallery/contents.h"

namespace facespan {

// Whether the file is a gallery, of whatever format. It is not changed.
bool is_gallery_file(const Path& path);

// The next few hundred photos and videos, in the order of their ids.
std::vector<MediaId> media_after(const Gallery& gallery, MediaId id);

// The same photo or video in `to`, as store_media() stores it.
MediaId copy_media(const Gallery& from, MediaId media, Gallery& to, std::optional<MediaId> known);

struct CopiedFiles {
  Index added = 0;
  std::vector<Path> taken;  // Left out, as `to` has another photo at that path.
};

// With their companions.
CopiedFiles copy_files(const Gallery& from, MediaId media, Gallery& to, MediaId copy);

// The name that the face was enrolled under, unless its copy has one.
void copy_filing(const Gallery& from, FaceId face, Gallery& to, FaceId copy);

}  // namespace facespan
