#pragma once

#include <vector>

#include "facespan/data/dataset.h"

namespace facespan {

// Writes pictures of all the images, class by class and a hundred to a sheet, for checking labels
// by eye. Blank images and copies are marked. Returns the files. Throws InputError, before writing
// any, if the set has no images or `folder` is not a safe place.
std::vector<Path> write_contact_sheets(const Dataset& data, const Path& folder);

}  // namespace facespan
