#include "facespan/media/heif_planes.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/hash.h"
#include "facespan/core/memory.h"

namespace facespan {
namespace {

bool has_usual_planes(const heif_image_handle& photo) {
  heif_colorspace space{};
  heif_chroma chroma{};
  return heif_image_handle_get_preferred_decoding_colorspace(&photo, &space, &chroma).code ==
             heif_error_Ok &&
         chroma == heif_chroma_420 && heif_image_handle_get_luma_bits_per_pixel(&photo) == 8 &&
         heif_image_handle_has_alpha_channel(&photo) == 0;
}

// By ITU-R BT.601 and BT.709.
std::optional<cv::Vec4i> chroma_weights(const heif_image& image) {
  heif_color_profile_nclx* colours = nullptr;
  if (heif_image_get_nclx_color_profile(&image, &colours).code != heif_error_Ok)
    return std::nullopt;
  const int matrix = colours->full_range_flag != 0 ? colours->matrix_coefficients : -1;
  heif_nclx_color_profile_free(colours);
  switch (matrix) {
    case heif_matrix_coefficients_ITU_R_BT_470_6_System_B_G:
    case heif_matrix_coefficients_ITU_R_BT_601_6:
      return cv::Vec4i(359, -183, -88, 454);
    case heif_matrix_coefficients_ITU_R_BT_709_5:
      return cv::Vec4i(403, -120, -48, 475);
    default:
      return std::nullopt;
  }
}

Image plane_of(heif_image& image, heif_channel channel) {
  int stride = 0;
  uchar* pixels = heif_image_get_plane(&image, channel, &stride);
  return {heif_image_get_height(&image, channel), heif_image_get_width(&image, channel), CV_8U,
          pixels, static_cast<std::size_t>(stride)};
}

}  // namespace

std::optional<HeifPlanes> HeifPlanes::decode(const heif_image_handle& photo) {
  heif_image* image = nullptr;
  if (!has_usual_planes(photo) ||
      heif_decode_image(&photo, &image, heif_colorspace_undefined, heif_chroma_undefined, nullptr)
              .code != heif_error_Ok)
    return std::nullopt;
  HeifPlanes planes;
  planes.owner_.reset(image, heif_image_release);
  const std::optional<cv::Vec4i> weights = chroma_weights(*image);
  if (!weights || heif_image_get_chroma_format(image) != heif_chroma_420 ||
      heif_image_get_bits_per_pixel_range(image, heif_channel_Y) != 8 ||
      heif_image_get_bits_per_pixel_range(image, heif_channel_Cb) != 8)
    return std::nullopt;
  planes.weights_ = *weights;
  planes.luma_ = plane_of(*image, heif_channel_Y);
  planes.blue_ = plane_of(*image, heif_channel_Cb);
  planes.red_ = plane_of(*image, heif_channel_Cr);
  const cv::Size stated(heif_image_handle_get_width(&photo), heif_image_handle_get_height(&photo));
  if (planes.luma_.size() != stated || planes.blue_.size() * 2 != stated) return std::nullopt;
  return planes;
}

Image HeifPlanes::part(int reduction, const cv::Rect& part) const {
  constexpr int kStrip = 8;  // Rows of chroma, whose steps then stay in the cache.
  const int zoom = 2 / reduction;
  const cv::Rect cells(cv::Point(part.x / zoom, part.y / zoom),
                       cv::Point(cv::divUp(part.br().x, zoom), cv::divUp(part.br().y, zoom)));
  Image rgb(cells.size() * zoom, CV_8UC3);
  prefer_huge_pages(rgb.data, rgb.total() * rgb.elemSize());

  // Each colour is the luma plus a rounded shift. A little is added so that halves are rounded up.
  const auto shift_of = [&](const cv::Rect& strip, int of_red, int of_blue) {
    Image shift;
    cv::addWeighted(red_(strip), of_red / 256.0, blue_(strip), of_blue / 256.0,
                    -(of_red + of_blue) / 2.0 + 1 / 512.0, shift, CV_16S);
    if (zoom > 1) cv::resize(Image(shift), shift, {}, zoom, zoom, cv::INTER_NEAREST);
    return shift;
  };
  for (int top = 0; top < cells.height; top += kStrip) {
    const cv::Rect strip = cells & cv::Rect(cells.x, cells.y + top, cells.width, kStrip);
    const Image luma = resized(luma_({strip.tl() * 2, strip.br() * 2}), strip.size() * zoom);
    std::vector<Image> colours(3);
    cv::add(luma, shift_of(strip, weights_[0], 0), colours[0], cv::noArray(), CV_8U);
    cv::add(luma, shift_of(strip, weights_[1], weights_[2]), colours[1], cv::noArray(), CV_8U);
    cv::add(luma, shift_of(strip, 0, weights_[3]), colours[2], cv::noArray(), CV_8U);
    cv::merge(colours, rgb.rowRange(top * zoom, (top + strip.height) * zoom));
  }
  return rgb(part - cells.tl() * zoom);
}

std::string HeifPlanes::hash() const {
  std::vector<std::string_view> rows;
  for (const Image& plane : {luma_, blue_, red_}) {
    for (int row = 0; row < plane.rows; ++row) rows.emplace_back(plane.ptr<char>(row), plane.cols);
  }
  return sha256_of_parts(rows);
}

}  // namespace facespan
