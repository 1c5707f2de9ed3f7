#pragma once

// Analysing again what is stale: what an earlier version stored, or another encoder embedded.

#include <set>

#include "facespan/face/describe/analyser.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Reads those files below `folders` that are `wanted`, are still as they were, and hold anything
// stale.
void refresh(Gallery& gallery, const FaceAnalyser& analyser, const std::set<Path>& folders,
             const std::function<bool(const Path&)>& wanted);

// Describes every face again with the analyser's encoder, from its photo or, if it has no file,
// from its stored picture, and makes that encoder the gallery's. Labels are not touched. Until all
// is done the gallery goes on with its old encoder, and a run that is killed, or finds photos
// missing, is resumed by the next. With `without_missing` it takes the stored pictures of those
// too, and changes over in any case.
Reembedding reembed(Gallery& gallery, const FaceAnalyser& analyser, bool without_missing);

}  // namespace facespan
