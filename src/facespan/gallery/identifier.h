#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facespan/face/matcher.h"
#include "facespan/face/track.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

struct IdentifierOptions {
  // The chance that a stranger's face gets any name.
  double false_match_rate = 0.01;

  // How many of the nearest people to list for each face, named or not.
  int top = 0;

  void validate() const;
};

struct NamedFace {
  struct Nearby {
    std::string name;
    float similarity = 0;
  };

  Face face;
  std::optional<std::string> name;  // None for a stranger.
  float similarity = 0;             // To the nearest person.
  float threshold = 0;              // The similarity that this face needs for a name.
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

  // By all its clear looks. The face is that of its clearest.
  [[nodiscard]] NamedFace identify(const Track& track) const;

 private:
  Identifier(KnownFaces known, FaceReader reader, const Calibration& calibration,
             const IdentifierOptions& options);

  FaceReader reader_;
  std::vector<std::string> names_;
  Matcher matcher_;
  int top_;
};

}  // namespace facespan
