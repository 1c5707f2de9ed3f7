#include "facespan/face/detect/quarter_turns.h"

namespace facespan {

Image quarter_turned(const Image& photo, int turns) {
  constexpr std::array kCodes{cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180,
                              cv::ROTATE_90_COUNTERCLOCKWISE};
  Image turned;
  cv::rotate(photo, turned, kCodes.at(turns - 1));
  return turned;
}

Face turned_back(Face face, int turns, cv::Size photo) {
  for (; turns > 0; --turns) {
    const float width = turns % 2 == 1 ? photo.height : photo.width;
    // A box runs along the edges of pixels, and a landmark is counted from their middles.
    face.box = Box(face.box.y, width - face.box.br().x, face.box.height, face.box.width);
    for (cv::Point2f& point : face.landmarks) point = {point.y, width - 1 - point.x};
  }
  return face;
}

}  // namespace facespan
