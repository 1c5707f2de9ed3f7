#pragma once

#include "facespan/evaluate/evaluation.h"

namespace facespan {

// What each pipeline reaches when the labels are shuffled and all is done again: splitting, tuning,
// fitting and testing (Ojala and Garriga, 2010). `evaluation` is the finished one of the true
// labels, and its options say how many times.
PermutationTest test_by_permutation(const Workspace& workspace, const Evaluation& evaluation);

// The set with its labels shuffled in a way that its structure allows. Samples that are kept
// together and all have one label, as copies do, get one new label. Within a group of several
// labels, those are shuffled among its own samples.
Dataset with_shuffled_labels(const Dataset& data, Random& random);

}  // namespace facespan
