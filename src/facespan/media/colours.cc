#include "facespan/media/colours.h"

#include <map>

#include "facespan/media/ffmpeg_plugin.h"

namespace facespan {
namespace {

using vips::VImage;

VipsInterpretation space_of(bool gray, bool deep) {
  if (gray) return deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  return deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
}

bool is_gray_or_rgb(const VImage& photo) {
  constexpr std::array kSpaces{VIPS_INTERPRETATION_B_W,   VIPS_INTERPRETATION_GREY16,
                               VIPS_INTERPRETATION_sRGB,  VIPS_INTERPRETATION_RGB16,
                               VIPS_INTERPRETATION_scRGB, VIPS_INTERPRETATION_MULTIBAND};
  return std::ranges::count(kSpaces, photo.interpretation()) > 0;
}

// No file says which number is white. It is mostly 1, which highlights may pass, and else 255.
VImage from_floats(VImage photo) {
  photo = photo.copy_memory();  // It is gone through more than once.
  const double white = photo.avg() > 2 ? std::max(photo.max(), 255.0) : 1;
  return (photo * (65535 / white) + 0.5)
      .cast(VIPS_FORMAT_USHORT)
      .copy(VImage::option()->set("interpretation", space_of(photo.bands() <= 2, true)));
}

VImage through_profile(const VImage& photo) {
  return photo.icc_transform("srgb", VImage::option()->set("embedded", true));
}

VImage with_profile(const Image& pixels, std::string_view profile) {
  VImage tagged = to_vips(pixels).copy(
      VImage::option()->set("interpretation", space_of(pixels.channels() == 1, false)));
  vips_image_set_blob_copy(tagged.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  return tagged;
}

bool changes_colours(std::string_view profile, bool gray) try {
  Image trial(1, 64, CV_8UC(gray ? 1 : 3));
  cv::RNG(1).fill(trial, cv::RNG::UNIFORM, 32, 224);
  const VImage tagged = with_profile(trial, profile);
  if (!vips_icc_is_compatible_profile(tagged.get_image(), profile.data(), profile.size()))
    return false;
  return cv::norm(from_vips(through_profile(tagged)), to_rgb(trial), cv::NORM_INF) > 2;
} catch (const vips::VError&) {
  return false;  // A viewer too shows a photo with a broken profile as it is.
}

// Most profiles are sRGB under one of its many names, and a conversion costs more than a decoding.
bool needs_converting(std::string_view profile, bool gray) {
  if (profile.empty()) return false;
  thread_local std::map<std::pair<std::size_t, bool>, bool> known;
  const auto [answer, is_new] = known.try_emplace({std::hash<std::string_view>()(profile), gray});
  if (is_new) answer->second = changes_colours(profile, gray);
  return answer->second;
}

}  // namespace

VImage to_srgb(VImage photo) {
  const bool gray = photo.bands() <= 2;
  if (is_gray_or_rgb(photo)) {  // colourspace() sees to the profile of CMYK.
    if (vips_band_format_isfloat(photo.format())) photo = from_floats(photo);
    if (needs_converting(blob_of(photo, VIPS_META_ICC_NAME), gray)) photo = through_profile(photo);
  }
  const VipsInterpretation wanted = space_of(gray, false);
  if (photo.interpretation() == wanted && photo.format() == VIPS_FORMAT_UCHAR &&
      photo.bands() == (gray ? 1 : 3)) {
    return photo;  // The steps below would only copy it.
  }
  photo = photo.colourspace(wanted);
  if (photo.has_alpha()) photo = photo.flatten(VImage::option()->set("background", 255));
  return photo.extract_band(0, VImage::option()->set("n", gray ? 1 : 3)).cast(VIPS_FORMAT_UCHAR);
}

Image to_srgb(const Image& pixels, std::string_view profile) {
  if (!needs_converting(profile, pixels.channels() == 1)) return pixels;
  const Image whole = pixels.isContinuous() ? pixels : pixels.clone();
  return from_vips(to_srgb(with_profile(whole, profile)));
}

ColourCode ColourCode::in_profile(std::string_view profile) {
  const std::size_t tag = profile.find({"cicp\0\0\0\0", 8});
  return tag == std::string_view::npos || tag + 10 > profile.size()
             ? ColourCode()
             : ColourCode{profile[tag + 8], profile[tag + 9]};
}

Image tone_mapped(const VImage& photo, ColourCode code) {
  const VImage deep = photo.colourspace(VIPS_INTERPRETATION_RGB16)
                          .extract_band(0, VImage::option()->set("n", 3))
                          .cast(VIPS_FORMAT_USHORT)
                          .copy_memory();
  const Image values(deep.height(), deep.width(), CV_16UC3, const_cast<void*>(deep.data()));
  return plugin<FfmpegPlugin>().tone_map(values, code.transfer, code.primaries);
}

}  // namespace facespan
