#pragma once

#include <map>

#include "facespan/face/track/track.h"
#include "facespan/gallery/search/enrolled_people.h"

namespace facespan {

// Names faces as one of a gallery's people. Immutable, so threads may share one.
class Identifier {
 public:
  // `rate` is the chance that a stranger's face gets any name, and `top` how many of the nearest
  // people to list for each face.
  Identifier(std::shared_ptr<const EnrolledPeople> people, const Calibration& calibration,
             double rate = kUsualNamingRate, int top = 0);

  // One for each of a photo's faces.
  [[nodiscard]] std::vector<Identity> identify(const PhotoFaces& found,
                                               const When& taken = {}) const;

  // By all its clear key frames, and beside the faces that were on screen with it.
  [[nodiscard]] Identity identify(const Track& track, const When& taken = {}) const;

 private:
  Identity::Reason reason_for(const Face& face, const Match& match) const;

  std::shared_ptr<const EnrolledPeople> people_;
  Matcher matcher_;
  int top_;
};

// What users have said of a face beats what was made of it.
void apply_labels(std::span<const Label> labels, Identity& identity);

// Likewise for each face of a photo. A name that one is labelled with is no other's by a guess.
void apply_labels(std::span<const std::vector<Label>> labels, std::span<Identity> faces);

// Names the appearances of one video as they end, so that no two in one frame share a name.
class AppearanceNamer {
 public:
  // `identifier` must outlive it.
  explicit AppearanceNamer(const Identifier& identifier, When taken = {})
      : identifier_(identifier), taken_(taken) {}

  // `labels` are what users have said of that appearance.
  Identity name(const Track& track, std::span<const Label> labels = {});

 private:
  const Identifier& identifier_;
  When taken_;
  std::map<std::string, std::map<Index, Index>> frames_;  // Of each name: from last frame to first.
};

}  // namespace facespan
