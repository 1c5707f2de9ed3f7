#include "facespan/media/small_jpeg.h"

#include <turbojpeg.h>

#include <memory>

namespace facespan {

std::string small_jpeg(const Image& picture, int quality) {
  const bool is_gray = picture.channels() == 1;
  const int sampling = is_gray ? TJSAMP_GRAY : TJSAMP_420;
  const std::unique_ptr<void, decltype(&tj3Destroy)> coder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(coder.get(), TJPARAM_QUALITY, quality);
  tj3Set(coder.get(), TJPARAM_SUBSAMP, sampling);
  tj3Set(coder.get(), TJPARAM_NOREALLOC, 1);

  std::size_t size = tj3JPEGBufSize(picture.cols, picture.rows, sampling);
  std::string bytes(size, '\0');
  auto* start = reinterpret_cast<unsigned char*>(bytes.data());
  if (tj3Compress8(coder.get(), picture.data, picture.cols, static_cast<int>(picture.step),
                   picture.rows, is_gray ? TJPF_GRAY : TJPF_RGB, &start, &size) != 0) {
    throw std::runtime_error(tj3GetErrorStr(coder.get()));
  }
  return bytes.substr(0, size);
}

}  // namespace facespan
