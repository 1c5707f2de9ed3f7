#pragma once

// Pictures of nobody, from babies to old age, that stand for strangers. models/NOTICE.md says how
// they were made. They are pictures and not embeddings, so they serve any encoder.

#include "facespan/face/describe/encoder.h"

namespace facespan {

// The pictures are squares of this side, laid in rows on one sheet.
constexpr int kCohortSide = 160;

// Where the face lies in each.
Face cohort_face();

// A row for each of the installed pictures, and for each of some degraded copies of them.
Matrix embed_cohort(const Encoder& encoder);

}  // namespace facespan
