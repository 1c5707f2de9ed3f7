#pragma once

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Describes every face again from its photo with the analyser's encoder, and makes that the
// gallery's. Labels are not touched. Until all is done the gallery goes on with its old encoder,
// and a run that is killed, or finds photos missing, is resumed by the next. With `without_missing`
// it changes over even then.
Reembedding reembed(Gallery& gallery, const FaceAnalyser& analyser, bool without_missing);

}  // namespace facespan
