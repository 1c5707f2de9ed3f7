#pragma once

#include <functional>
#include <span>

#include "facespan/core/files.h"
#include "facespan/media/metadata/location.h"

namespace facespan {

// Sends a zip of the files to `write` piece by piece, so that none of it is held or stored. Files
// of one name get numbers. Those that are `missing`, or have gone by their turn, are listed in a
// note. It stops if `write` returns false. Throws InputError if a file cannot be read to its end.
void write_zip(std::span<const Path> files, std::vector<Path> missing, Location location,
               const std::function<bool(std::string_view)>& write);

}  // namespace facespan
