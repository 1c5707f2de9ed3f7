#include "facespan/media/orientation.h"

namespace facespan {
namespace {

// Orientations 5 to 8 are 1 to 4 of the transposed picture.
Box transposed(const Box& box, int orientation) {
  return orientation >= 5 ? Box(box.y, box.x, box.height, box.width) : box;
}

Box flipped(Box box, int orientation) {
  const int flip = (orientation - 1) % 4;
  if (flip == 1 || flip == 2) box.x = 1 - box.br().x;
  if (flip == 2 || flip == 3) box.y = 1 - box.br().y;
  return box;
}

}  // namespace

Box upright_box(Box stored, int orientation) {
  return flipped(transposed(stored, orientation), orientation);
}

Box stored_box(Box upright, int orientation) {
  return transposed(flipped(upright, orientation), orientation);
}

Box scaled_box(const Box& box, cv::Size2f factors) {
  return {box.x * factors.width, box.y * factors.height, box.width * factors.width,
          box.height * factors.height};
}

}  // namespace facespan
