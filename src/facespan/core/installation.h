#pragma once

#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

std::string_view version();

// The folder that holds the library.
Path library_folder();

// The files installed with the library: share/facespan beside its lib folder.
Path share_folder();

// Where downloads and calibrations are kept: facespan in $XDG_CACHE_HOME, or else in ~/.cache.
Path cache_folder();

}  // namespace facespan
