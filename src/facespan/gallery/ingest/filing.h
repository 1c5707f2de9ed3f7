#pragma once

// For this module's sources: the gallery as enrolling sees it, as photos filed under people.

#include "facespan/gallery/contents.h"
#include "facespan/gallery/ingest/renamings.h"
#include "facespan/gallery/ingest/versions.h"

namespace facespan {

// A photo that was filed under a person. Only that person's face is kept, never a bystander's.
struct FiledPhoto {
  std::string person;    // Their name now. Empty if a user has taken it off the face.
  std::string filed_as;  // The key of the name that it was enrolled under, if it was.
  std::string sha256;
  FileStamp file;
  Content content;
  MediaId media = 0;  // Zero unless it is stored.
  // Likewise, and zero for a stored photo with no face, which is kept so as not to be read again.
  FaceId stored_face = 0;
  Box box;                    // Of that face.
  std::int64_t filed_at = 0;  // Its Renamings::since.
  bool search_was_limited = false;

  // Of one that is to be stored.
  std::optional<NewFace> face;
  Renamings renamings;    // From `filed_as` to `person`.
  bool replaces = false;  // It takes the place of what its file held before.
};

// One for each file of each named or enrolled face in a photo, and of each photo with no face: of
// the file at that path, and of the files that hold the same bytes as `photo`'s.
std::vector<FiledPhoto> photos_filed_at(const Gallery& gallery, const Path& path);
std::vector<FiledPhoto> photos_filed_like(const Gallery& gallery, const FiledPhoto& photo);

// The embeddings of those photos of the person that show nobody else.
Matrix sole_faces_of(const Gallery& gallery, const std::string& name);

// Files `added`, whose embeddings come from `encoder`, and takes the names from `outdated`, whole
// or not at all. A face that a scan has stored gets the name, and is not added again. What a user
// did to an earlier version of a photo comes first. Returns how many faces it filed.
Index file_photos(Gallery& gallery, const EncoderIdentity& encoder, const Calibration& calibration,
                  VersionIndex* versions, std::span<const FiledPhoto> added,
                  std::span<const FaceId> outdated);

}  // namespace facespan
