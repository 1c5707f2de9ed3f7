#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "facespan/core/matrix.h"

namespace facespan {

struct LinkageFace {
  bool clear = true;
  std::int64_t photo = 0;  // Equal for faces that are seen at once, and so are different people.
};

// Groups faces by average linkage: two groups join while the mean similarity between their faces
// reaches `threshold`. Only clear faces form groups; each other one may then join a group, but
// never two together. Returns for each face the first face of its group. Memory grows with the
// number of faces, not with its square.
std::vector<int> link_faces(Matrix embeddings, std::span<const LinkageFace> faces, float threshold);

}  // namespace facespan
