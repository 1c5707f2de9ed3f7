#pragma once

#include "facespan/gallery/store/faces.h"
#include "facespan/media/perceptual_hash.h"

namespace facespan {

// Finds what one gallery has forgotten in another's copies of those photos, which may be resized,
// turned or mirrored. It needs no photo: it goes by the hashes, and by the small pictures of the
// copies' faces.
class ForgottenCopies {
 public:
  explicit ForgottenCopies(const Gallery& forgetful);

  bool empty() const { return photos_.empty(); }

  // Those that hold a face there.
  std::vector<Place> places_in(const Gallery& other, MediaId media) const;

 private:
  struct Photo {
    StoredMedia media;
    PerceptualHash hash;
    std::vector<Place> places;
  };

  std::vector<Photo> photos_;
};

// Less those that have been given a face again.
std::vector<Place> still_forgotten(const Gallery& gallery, MediaId media);

}  // namespace facespan
