#pragma once

#include "facespan/face/face_reader.h"

namespace facespan {

// As load_detector(), but it may also be a model file that starts with a PCA of grey pixels.
std::shared_ptr<const Detector> open_detector(const ReaderOptions& options);

// As FaceReader's constructor, but either may also be a model file. A model sees photos as it
// did in training: with no `face` stage it takes each whole photo as one face.
// `accept` sees the encoder before any detector is loaded for it, and may throw.
FaceReader open_reader(const ReaderOptions& options,
                       const std::function<void(const Encoder&)>& accept = {});

}  // namespace facespan
