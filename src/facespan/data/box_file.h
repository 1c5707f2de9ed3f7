#pragma once

#include "facespan/core/files.h"
#include "facespan/media/image.h"

namespace facespan {

struct BoxedPhoto {
  Path path;
  std::vector<Box> boxes;
  std::vector<Box> ignored;  // Finding these is neither right nor wrong.
};

// Reads dlib's XML, or lines of `file x0 y0 x1 y1`. The files are looked for in `folder`; if that
// is empty, beside `file` or in "images" beside it. Lines cannot list a photo with no face, so with
// them every other photo in `folder` or "images" counts as one. Throws InputError.
std::vector<BoxedPhoto> read_box_file(const Path& file, Path folder = {});

}  // namespace facespan
