#pragma once

#include <vector>

#include "facespan/core/plugin.h"
#include "facespan/media/image.h"

namespace facespan {

// What facespan uses of OpenCV's objdetect and video modules. They link its dnn module, and with
// that sixty more libraries.
struct OpenCvPlugin {
  static constexpr auto kName = "opencv";

  // The windows in which the cascade in `file` finds a face, and how many guesses agreed on each.
  // A thread keeps the first cascade that it is given.
  void (*run_cascade)(const std::string& file, const Image& gray, int least_votes,
                      std::vector<cv::Rect>& windows, std::vector<int>& votes);

  // Dense inverse search (Kroeger and others, 2016), at full resolution.
  cv::Mat2f (*optical_flow)(const Image& from, const Image& to);
};

}  // namespace facespan
