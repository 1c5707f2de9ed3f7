#pragma once

// What comparing faces comes to.

#include <optional>
#include <string>
#include <vector>

#include "facespan/face/face.h"

namespace facespan {

// Shares of strangers: of pairs of faces that may pass as one person, of faces that may get a name,
// and of pairs that may pass when two clusters are joined.
constexpr double kUsualPairRate = 0.001;
constexpr double kUsualNamingRate = 0.01;
constexpr double kUsualClusterRate = 0.003;

// Whether two faces are one person's.
struct Verdict {
  bool same = false;
  float similarity = 0;
  float threshold = 0;                // What these very two faces need.
  std::optional<std::string> reason;  // Why it cannot tell, if a face is too poor.
  std::array<Face, 2> faces;
};

// Why a face has no name.
enum class Unknown { kNoMatch, kTooPoor, kNameTaken, kTwoNames };

// Who of a gallery's people a face is.
struct Identity {
  struct Nearby {
    std::string name;
    float similarity = 0;
  };

  struct Reason {
    Unknown kind = Unknown::kNoMatch;
    std::string text;
  };

  std::optional<std::string> name;
  std::optional<Reason> reason;  // Why it has none.
  float similarity = 0;          // To the nearest person.
  float threshold = 0;           // The similarity that this face needs for that person's name.
  std::vector<Nearby> top;
  bool is_labelled = false;  // A user gave this very face its name, whatever its similarity.
};

}  // namespace facespan
