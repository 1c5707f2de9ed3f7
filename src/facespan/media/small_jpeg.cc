#include "facespan/media/small_jpeg.h"

#include <turbojpeg.h>

#include <memory>

#include "facespan/core/memory.h"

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

Image jpeg_part(std::string_view file, int reduction, const cv::Rect& part) {
  constexpr int kWidestBlock = 32;  // A row can start only where a block does.
  const std::unique_ptr<void, decltype(&tj3Destroy)> coder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const int left = part.x / kWidestBlock * kWidestBlock;
  const tjregion region{left, part.y, part.br().x - left, part.height};
  tj3Set(coder.get(), TJPARAM_STOPONWARNING, 1);
  if (tj3DecompressHeader(coder.get(), bytes, file.size()) != 0 ||
      tj3SetScalingFactor(coder.get(), {1, reduction}) != 0 ||
      tj3SetCroppingRegion(coder.get(), region) != 0) {
    return {};
  }
  const bool is_gray = tj3Get(coder.get(), TJPARAM_COLORSPACE) == TJCS_GRAY;
  Image rows(region.h, region.w, is_gray ? CV_8UC1 : CV_8UC3);
  prefer_huge_pages(rows.data, rows.total() * rows.elemSize());
  if (tj3Decompress8(coder.get(), bytes, file.size(), rows.data, static_cast<int>(rows.step),
                     is_gray ? TJPF_GRAY : TJPF_RGB) != 0) {
    return {};
  }
  return rows.colRange(part.x - left, rows.cols);
}

}  // namespace facespan
