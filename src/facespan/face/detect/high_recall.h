#pragma once

#include "facespan/face/detect/detector.h"

namespace facespan {

// Everything that might be a face, for hiding: also doubtful, smaller, dark and sideways ones.
// Each has had a closer look, which its confidence takes in. It leaves out the boxes of which
// `is_known` holds, such as those of the usual search.
std::vector<Face> high_recall_search(const Image& photo, const Detector& detector, Picture picture,
                                     const std::function<bool(const Box&)>& is_known);

// The confidence of an upright face in that box, from a look at it alone. A detector that gives no
// landmarks cannot tell, and gives 1.
float closer_look(const Image& photo, const Box& box, const Detector& detector);

// The confidence from which such a find is worth hiding, for a face of that share of its picture's
// length.
float confidence_to_hide(float share);

}  // namespace facespan
