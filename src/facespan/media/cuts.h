#pragma once

#include <deque>

#include "facespan/media/image.h"

namespace facespan {

// Tells where one shot of a video ends and the next begins.
class CutFinder {
 public:
  // Takes every frame in turn. True if this one begins a new shot; the first does not.
  bool cuts_to(const Image& frame);

 private:
  Image previous_;
  std::deque<double> recent_changes_;
};

}  // namespace facespan
