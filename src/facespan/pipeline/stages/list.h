#pragma once

#include "facespan/pipeline/stage.h"

// Each NAME is a function Stage NAME_stage(), defined in this folder.
// clang-format off
#define FACESPAN_STAGES(STAGE) \
  STAGE(face) \
  STAGE(gray) \
  STAGE(resize) \
  STAGE(equalize) \
  STAGE(illumination) \
  STAGE(pixels) \
  STAGE(hog) \
  STAGE(lbp) \
  STAGE(gabor) \
  STAGE(embed) \
  STAGE(pose) \
  STAGE(motion) \
  STAGE(ball) \
  STAGE(possession) \
  STAGE(throw) \
  STAGE(mirror) \
  STAGE(oversample) \
  STAGE(undersample) \
  STAGE(noise) \
  STAGE(impute) \
  STAGE(standardize) \
  STAGE(normalize) \
  STAGE(pca) \
  STAGE(kernel_pca) \
  STAGE(nystroem) \
  STAGE(lda) \
  STAGE(knn) \
  STAGE(ridge) \
  STAGE(logistic) \
  STAGE(mlp) \
  STAGE(svm) \
  STAGE(cnn)
// clang-format on

namespace facespan {

#define FACESPAN_DECLARE(name) Stage name##_stage();
FACESPAN_STAGES(FACESPAN_DECLARE)

}  // namespace facespan
