#pragma once

// For this module's sources: the gallery as enrolling sees it, as photos filed under people.

#include "facespan/gallery/contents.h"

namespace facespan {

// A photo that was filed under a person. Only that person's face is kept, never a bystander's.
struct FiledPhoto {
  std::string
      person;  // Empty for a stored photo with no face, which is kept so as not to be read again.
  std::string sha256;
  FileStamp file;
  Content content;
  MediaId media = 0;            // Zero unless it is stored.
  FaceId stored_face = 0;       // Likewise.
  std::optional<NewFace> face;  // Of one that is to be stored.
};

// One for each file of each named face in a photo, and of each photo with no face.
std::vector<FiledPhoto> filed_photos(const Gallery& gallery);

// The embeddings of those photos of the person that show nobody else.
Matrix sole_faces_of(const Gallery& gallery, const std::string& name);

// Takes the names from `outdated` and files `added`, whose embeddings come from `encoder`, whole or
// not at all. A face that a scan has stored gets the name, and is not added again.
void file_photos(Gallery& gallery, const EncoderIdentity& encoder,
                 std::span<const FiledPhoto> added, std::span<const FaceId> outdated);

}  // namespace facespan
