#include <opencv2/objdetect.hpp>
#include <opencv2/video/tracking.hpp>

#include "facespan/media/opencv_plugin.h"

namespace facespan {
namespace {

void run_cascade(const std::string& file, const Image& gray, int least_votes,
                 std::vector<cv::Rect>& windows, std::vector<int>& votes) {
  // A classifier keeps its working images inside itself.
  thread_local cv::CascadeClassifier classifier(file);
  classifier.detectMultiScale(gray, windows, votes, 1.1, least_votes, 0, {24, 24});
}

cv::Mat2f optical_flow(const Image& from, const Image& to) {
  const auto method = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM);
  method->setFinestScale(0);
  cv::Mat2f flow;
  method->calc(from, to, flow);
  return flow;
}

}  // namespace

extern "C" const void* facespan_opencv_plugin() {
  static const OpenCvPlugin table{run_cascade, optical_flow};
  return &table;
}

}  // namespace facespan
