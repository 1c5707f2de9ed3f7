#pragma once

#include "facespan/body/footage.h"

namespace facespan {

// An RGB copy of `picture` with each person's mask, bones, name and larger angles drawn on it.
Image with_poses(const Image& picture, std::span<const BodySighting> sightings,
                 bool angles_in_space);

// Writes a copy of the photo or video that `footage` is of, drawn on in that way.
void write_with_poses(const Path& source, const Footage& footage, const Path& copy,
                      bool angles_in_space);

}  // namespace facespan
