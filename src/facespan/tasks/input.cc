#include "facespan/tasks/input.h"

#include "facespan/media/image_file.h"

namespace facespan {

Image Input::read() const {
  if (!is_in_memory()) return read_image_aloud(path);
  if (pixels.dims != 2 || (pixels.type() != CV_8UC1 && pixels.type() != CV_8UC3) ||
      std::cmp_greater(pixels.total(), kMaxPhotoPixels)) {
    throw InputError(
        "an image has up to {} pixels of eight bits, grey or RGB, not {}x{} of type {}",
        kMaxPhotoPixels, pixels.cols, pixels.rows, cv::typeToString(pixels.type()));
  }
  return pixels;
}

TaggedImage Input::read_tagged() const {
  return is_in_memory() ? TaggedImage{read(), tags} : read_tagged_image(path);
}

Path Input::name(std::ptrdiff_t position) const {
  return path.empty() ? Path(fmt::format("image {}", position)) : path;
}

}  // namespace facespan
