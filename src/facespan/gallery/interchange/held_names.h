#pragma once

// The names that other programs have left in a photo, or in the files beside it.

#include "facespan/gallery/interchange/photo_names.h"
#include "facespan/gallery/interchange/picasa.h"
#include "facespan/gallery/interchange/takeout.h"

namespace facespan {

struct HeldNames {
  std::vector<Region> regions;     // Each has a name.
  std::vector<std::string> shown;  // Further people, whose places are not given.
  Index lost_names = 0;            // Picasa's faces whose contacts no folder lists.
};

// It is quickest if photos are asked about in the order of their paths.
class NameReader {
 public:
  // A sidecar beats the XMP inside, and that beats Picasa. Of the latter, what `names` has
  // withdrawn is left out. Throws InputError.
  HeldNames of(const Path& photo, const PhotoNames* names);

  // Whether the photo holds a name that is news to the gallery. False if it cannot be read.
  bool has_news(const Gallery& gallery, MediaId media, const Path& photo);

 private:
  PicasaNotes picasa_;
  TakeoutNotes takeout_;
};

}  // namespace facespan
