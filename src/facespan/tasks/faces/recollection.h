#pragma once

#include <mutex>

#include "facespan/gallery/interchange/takeout.h"
#include "facespan/media/dates.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/input.h"

namespace facespan {

// The false match rate at which a track is taken for an appearance that is stored.
constexpr double kSameTrackRate = kUsualPairRate / 10;

// What is known of a photo or video beyond what it shows.
struct Recalled {
  std::vector<StoredFace> faces;  // Those that a user has labelled or drawn in the gallery's copy.
  Matrix embeddings;              // Theirs.
  When taken;                     // Only if somebody has a date of birth.

  // For each of a photo's faces.
  std::vector<std::vector<Label>> labels_on(std::span<const Face> found) const;

  // This search may cut an appearance into other tracks than the scan did, so these are of the
  // faces that were on screen then, and match.
  std::vector<Label> labels_on(const TimeSpan& span, VectorView embedding,
                               const MatchRule& rule) const;
};

// Finds the files of a batch in the gallery. Any thread may call it.
class Recollection {
 public:
  explicit Recollection(Engine& engine);

  // `photo` is empty for a video.
  Recalled of(const Input& file, const TaggedImage& photo) const;

  // The same, but quick for the many photos in which none of these faces has a label.
  Recalled of(const Input& file, const TaggedImage& photo, std::span<const Face> found) const;

  Recalled of(const FileResult& embedded) const;

 private:
  std::shared_ptr<Gallery> gallery() const;
  std::optional<MediaId> media_of(const Input& file, const TaggedImage& photo) const;
  Recalled of_media(MediaId media) const;

  Engine& engine_;
  bool needs_dates_;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<Gallery> kept_open_;
  mutable TakeoutNotes takeout_;
};

}  // namespace facespan
