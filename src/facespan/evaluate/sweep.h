#pragma once

#include "facespan/evaluate/evaluation.h"

namespace facespan {

// Replaces each of the pipelines that has lists by one for each of its settings, and returns the
// curves that those make. Throws InputError if none has a list.
std::vector<Sweep> expand_lists(std::vector<std::string>& pipelines);

}  // namespace facespan
