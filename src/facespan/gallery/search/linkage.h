#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/face/match/match_rule.h"

namespace facespan {

struct LinkageFace {
  float quality = 1;
  std::int64_t photo = 0;  // Equal for faces that are seen at once, and so are different people.
  int first = -1;          // If it is grouped already, the first face of its group.
};

// Groups faces by average linkage: two groups join while their mean embeddings pass the rule, and
// stay joined if they stand out from the groups around them. Only clear faces form groups. One that
// is less clear may then join a group, but never two together, and one that is too poor stays
// alone. The groups that there are already may grow, but are not taken apart. Returns for each face
// the first face of its group. Memory grows with the number of faces, not with its square.
std::vector<int> link_faces(Matrix embeddings, std::span<const LinkageFace> faces,
                            const MatchRule& rule);

}  // namespace facespan
