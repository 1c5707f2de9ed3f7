#pragma once

// Finding the faces of people who are said to be in a photo, but not where.

#include <map>

#include "facespan/gallery/results.h"

namespace facespan {

struct UnplacedNames {
  Path path;
  MediaId media = 0;
  std::vector<std::string> names;
};

// Adds to `names`, the labels that are about to be given, only what is certain: a face that is
// recognised as one of its photo's people, and the last face of a photo if one name is left for it.
// The other names are skipped. The gallery stays as it is.
void place_names(Gallery& gallery, std::vector<UnplacedNames> photos,
                 std::map<FaceId, std::string>& names, Imported& imported);

}  // namespace facespan
