#pragma once

#include <map>

#include "facespan/face/track.h"
#include "facespan/gallery/enrolled_people.h"

namespace facespan {

struct IdentifierOptions {
  // The chance that a stranger's face gets any name.
  double false_match_rate = kUsualNamingRate;

  // How many of the nearest people to list for each face, named or not.
  int top = 0;

  void validate() const;
};

struct NamedFace {
  struct Nearby {
    std::string name;
    float similarity = 0;
  };

  struct Reason {
    Unknown kind = Unknown::kNoMatch;
    std::string text;
  };

  Face face;
  std::optional<std::string> name;
  std::optional<Reason> reason;  // Why it has none.
  float similarity = 0;          // To the nearest person.
  float threshold = 0;           // The similarity that this face needs for that person's name.
  std::vector<Nearby> top;
};

// Names the faces of photos from a gallery as it was when this was made. Immutable, so threads may
// share one.
class Identifier {
 public:
  // Throws InputError if the gallery is empty or another encoder filled it.
  Identifier(const Gallery& gallery, const FaceReader& reader, const Calibration& calibration,
             const IdentifierOptions& options = {});

  [[nodiscard]] std::vector<NamedFace> identify(const Image& photo) const;

  // With faces that were read already.
  [[nodiscard]] std::vector<NamedFace> identify(const PhotoFaces& found) const;

 private:
  Identifier(EnrolledPeople people, FaceReader reader, const Calibration& calibration,
             const IdentifierOptions& options);

  NamedFace::Reason reason_for(const Face& face, const Match& match) const;

  FaceReader reader_;
  std::vector<std::string> names_;
  Matcher matcher_;
  int top_;
};

// Names the appearances of one video as they end, so that no two in one frame share a name.
class AppearanceNamer {
 public:
  // `identifier` must outlive it.
  explicit AppearanceNamer(const Identifier& identifier) : identifier_(identifier) {}

  // By all its clear looks. The face is that of its clearest.
  NamedFace name(const Track& track);

 private:
  const Identifier& identifier_;
  std::map<std::string, std::map<Index, Index>> frames_;  // Of each name: from last frame to first.
};

}  // namespace facespan
