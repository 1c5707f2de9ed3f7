#pragma once

// For this module's sources: finding the photos that a photo was made from, by saving them anew,
// resizing, turning, mirroring, cropping or retouching them.

#include <map>
#include <set>

#include "facespan/face/match/match_rule.h"
#include "facespan/gallery/contents.h"

namespace facespan {

// A photo or video of the gallery, and where it lies in a later one.
struct EarlierVersion {
  MediaId media = 0;
  std::optional<PerceptualHash> hash;
  // None if all they share is a path: the file now holds another picture, or cannot be told to.
  std::optional<Placement> placement;
};

// Of its faces, also those that were forgotten.
std::vector<Box> boxes_in(const Gallery& gallery, MediaId media);

// `later` is of the photo or video `to`, and `boxes` are those of its faces.
EarlierVersion place_version(const Gallery& gallery, MediaId media, MediaId to,
                             const Thumbnail& later, std::span<const Box> boxes);

// The photos that matter as earlier versions wherever a file lies: those in which someone was
// forgotten, and the labelled ones whose files are gone.
class VersionIndex {
 public:
  // `is_gone` says of a stored path that it may no longer hold what it did. It is true of none
  // outside `folders`.
  VersionIndex(const Gallery& gallery, const Calibration& calibration,
               const std::set<Path>& folders, const std::function<bool(const Path&)>& is_gone);

  // Of a photo that is stored as `media`, in a file that held `before`.
  std::vector<EarlierVersion> versions_of(MediaId media, const Content& content,
                                          std::span<const NewFace> faces,
                                          std::optional<MediaId> before);

  // For each of the `orphaned` faces' photos, the other photos with a face that may be the same.
  static std::multimap<MediaId, MediaId> later_candidates(const Gallery& gallery,
                                                          std::span<const FaceId> orphaned,
                                                          const Calibration& calibration);

 private:
  // A photo that only its hash can tell, as the face that matters is not stored or was not found.
  struct Hashed {
    cv::Size size;
    PerceptualHash hash;
    std::vector<Box> erased;
    bool has_drawn_face = false;
  };

  Hashed* hashed(MediaId media);
  void follow_erasures();

  const Gallery& gallery_;
  MatchRule same_face_;
  std::map<MediaId, Hashed> hashed_;
  std::int64_t last_erasure_ = 0;
  Matrix orphaned_;  // The embeddings of the labelled faces whose files are gone.
  std::vector<MediaId> homes_;
};

}  // namespace facespan
