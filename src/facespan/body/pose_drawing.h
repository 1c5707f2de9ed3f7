#pragma once

#include "facespan/body/footage.h"

namespace facespan {

void draw_bones(Image& canvas, const Skeleton& skeleton, int width);

// What stands by a body in place of its title.
using Caption = std::function<std::string(const BodyDetection&)>;

// An RGB copy of `picture` with each person's mask, bones, name and larger angles drawn on it.
Image with_poses(const Image& picture, std::span<const BodyDetection> detections,
                 bool angles_in_space, const Caption& caption = {});

// The same for the photo that `footage` is of.
Image with_poses(const Image& photo, const Footage& footage, bool angles_in_space);

// Gives a frame's picture with more drawn on it.
using Overlay = std::function<Image(const Frame&)>;

// Writes a copy of the video that `footage` is of, drawn on in that way.
void write_with_poses(const Path& source, const Footage& footage, const Path& copy,
                      bool angles_in_space, const Overlay& overlay = {},
                      const Caption& caption = {});

}  // namespace facespan
