#pragma once

// The one place where the names in NetworkOptions become a detector and an encoder. It is in this
// module because either may be a trained model.

#include <functional>

#include "facespan/face/describe/analyser.h"

namespace facespan {

// A model must start with a PCA of grey pixels.
std::shared_ptr<const Detector> open_detector(const NetworkOptions& options = {});

std::shared_ptr<const Encoder> open_encoder(const NetworkOptions& options = {});

// Both. A model as the encoder sees photos as it did in training: with no `face` stage it takes
// each whole photo as one face. `accept` sees the encoder before any detector is downloaded, and
// may throw.
FaceAnalyser open_analyser(const NetworkOptions& options = {},
                           const std::function<void(const Encoder&)>& accept = {});

// Whether a detector's or an encoder's name is that of a model file.
bool names_a_model(const Path& name);

}  // namespace facespan
