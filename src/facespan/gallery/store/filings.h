#pragma once

// Which photos were enrolled under which names.

#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {

// A file of a named or enrolled face in a photo, or of a photo with no face.
struct StoredFiling {
  std::string person;    // Their name now. Empty if a user has taken it off the face.
  std::string filed_as;  // The key of the name that it was enrolled under, if it was.
  EditId filed_at = 0;   // The last edit before photos were first enrolled under that name.
  StoredFile file;
  int face_count = 0;
  FaceId face = 0;  // Zero for a photo with no face.
  Box box;
};

std::vector<StoredFiling> filings_at(const Gallery& gallery, const Path& path);
std::vector<StoredFiling> filings_with_content(const Gallery& gallery, std::int64_t bytes,
                                               const std::string& sha256);

// Each takes the key of a name.
void record_filing(Gallery& gallery, FaceId face, const std::string& filed_as, EditId filed_at);
bool is_filed_as(const Gallery& gallery, FaceId face, const std::string& key);
std::optional<EditId> first_filed_at(const Gallery& gallery, const std::string& key);
void drop_filings_under(Gallery& gallery, const std::string& key);

// Takes its name away, and the face too unless a scan found it. Returns its photo, if it had one.
std::optional<MediaId> withdraw_filing(Gallery& gallery, FaceId face);

// The person's faces in the photos that show nobody else.
std::vector<FaceId> sole_faces(const Gallery& gallery, const std::string& name);

}  // namespace facespan
