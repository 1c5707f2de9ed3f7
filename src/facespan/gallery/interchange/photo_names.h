#pragma once

#include <map>

#include "facespan/gallery/interchange/xmp.h"
#include "facespan/gallery/labels/forgotten_places.h"

namespace facespan {

// What a gallery says of the people in one photo, in the terms of XMP. Its functions throw
// InputError with the cause alone if the file cannot be read.
class PhotoNames {
 public:
  PhotoNames(const Gallery& gallery, MediaId media, Path photo);

  Index named_faces() const;

  // Whether a user has ever named, refused or forgotten a face of it, as far as the gallery knows.
  bool was_judged() const;

  // Whether this gallery wrote it.
  bool is_own(const Region& region) const;

  // Whether the gallery has that name on that face; and whether it has taken it back or denies it.
  bool has(const Region& region) const;
  bool has_withdrawn(const Region& region) const;

  struct Revision {
    std::vector<std::string> withdrawn;  // Names that no region has any more.
    bool held_withdrawn = false;         // The XMP had one of them, or a region that was withdrawn.

    bool drops(const std::string& keyword) const;
  };

  // Makes `xmp` say what the gallery says, and leaves the rest. `others` are regions from elsewhere
  // to add to it first.
  Revision revise(Xmp& xmp, std::span<const Region> others = {}) const;

 private:
  std::string mark_of(const std::string& name) const;
  int orientation() const;
  bool lies_on(const Region& region, const StoredFace& face) const;
  Box pixels_of(const Region& region) const;

  Path photo_;
  std::int64_t identity_;
  cv::Size size_;
  std::vector<StoredFace> faces_;
  std::map<FaceId, std::vector<Label>> labels_;  // With those that undoing would bring back.
  ForgottenPlaces forgotten_;
  mutable std::optional<int> orientation_;  // Most photos of a gallery need not be opened.
};

// Those of `regions` that have a name, and that lie where none of `above` with a name does.
std::vector<Region> not_covered(std::vector<Region> regions, std::span<const Region> above);

}  // namespace facespan
