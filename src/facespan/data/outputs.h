#pragma once

#include <span>

#include "facespan/core/files.h"

namespace facespan {

// Throws InputError if an output would take the place of one of `inputs`, under any name, or is a
// folder, or is a picture inside an input folder, where it would later be read as a sample.
void check_outputs(std::span<const Path> outputs, std::span<const Path> inputs);

}  // namespace facespan
