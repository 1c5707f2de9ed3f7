#include "facespan/media/raw_photo.h"

#include <libraw/libraw.h>

#include <array>
#include <span>

#include "facespan/media/exif.h"
#include "facespan/media/image_file.h"

extern "C" void omp_set_num_threads(int count);

namespace facespan {
namespace {

// LibRaw shows each tag as it passes, whichever container holds it, with the stream at its value.
void keep_raw_text(void* texts, int tag, int type, int length, unsigned /*order*/, void* stream,
                   INT64 /*base*/) {
  // These bits mark GPS's and makers' tags. Panasonic's first directory has a mark too, though its
  // texts, such as the camera's model, are the standard ones.
  constexpr int kPanasonic = 0x30000;
  const int mark = tag & 0xF0000;
  const bool is_standard = mark == 0 || mark == kPanasonic;
  if (!is_standard || type != tiff::kTextType || length < 1 || length > 4096) return;
  std::string text(length, '\0');
  static_cast<LibRaw_abstract_datastream*>(stream)->read(text.data(), 1, text.size());
  static_cast<tiff::Texts*>(texts)->emplace(tag & 0xFFFF, text);
}

}  // namespace

RawPhoto::RawPhoto(Path path, std::optional<std::string_view> bytes)
    : path_(std::move(path)), raw_(std::make_unique<LibRaw>()) {
  raw_->set_dataerror_handler(nullptr, nullptr);  // Its own prints.
  raw_->set_exifparser_handler(keep_raw_text, &texts_);
  check(bytes ? raw_->open_buffer(bytes->data(), bytes->size()) : raw_->open_file(path_.c_str()));
  texts_.erase(tiff::kLivePhoto);
}

RawPhoto::~RawPhoto() = default;

void RawPhoto::check(int code) const {
  if (code == LIBRAW_SUCCESS) return;
  throw PhotoError(path_, fmt::format("it is damaged, or a RAW file of a kind that cannot be "
                                      "decoded ({})",
                                      libraw_strerror(code)));
}

cv::Size RawPhoto::size() const { return {raw_->imgdata.sizes.width, raw_->imgdata.sizes.height}; }

int RawPhoto::orientation() const {
  constexpr std::array kOrientationOfFlip{1, 2, 4, 3, 5, 8, 6, 7};
  return kOrientationOfFlip[raw_->imgdata.sizes.flip & 7];
}

Tags RawPhoto::tags() const {
  const libraw_iparams_t& about = raw_->imgdata.idata;
  return tags_from(texts_, about.xmpdata ? std::string_view(about.xmpdata, about.xmplen) : "");
}

std::string_view RawPhoto::preview() {
  const libraw_thumbnail_list_t& list = raw_->imgdata.thumbs_list;
  const std::span all(list.thumblist, list.thumbcount);
  // By its bytes, as some makers do not state its size.
  const auto largest = std::ranges::max_element(all, {}, [](const libraw_thumbnail_item_t& one) {
    return one.tformat == LIBRAW_INTERNAL_THUMBNAIL_JPEG ? one.tlength : 0;
  });
  if (largest == all.end() || largest->tformat != LIBRAW_INTERNAL_THUMBNAIL_JPEG ||
      raw_->unpack_thumb_ex(static_cast<int>(largest - all.begin())) != LIBRAW_SUCCESS) {
    return "";
  }
  return {raw_->imgdata.thumbnail.thumb, raw_->imgdata.thumbnail.tlength};
}

Image RawPhoto::develop() {
  omp_set_num_threads(1);  // Our own loops spread photos over the cores.
  libraw_output_params_t& how = raw_->imgdata.params;
  how.use_camera_wb = 1;
  raw_->imgdata.rawparams.options |= LIBRAW_RAWOPTIONS_CAMERAWB_FALLBACK_TO_DAYLIGHT;
  how.user_flip = 0;
  how.user_qual = 2;      // Patterned pixel grouping, which is the quickest without zippers.
  how.gamm[0] = 1 / 2.4;  // The curve of sRGB.
  how.gamm[1] = 12.92;
  check(raw_->unpack());
  if (raw_->error_count() > 0) check(LIBRAW_DATA_ERROR);
  check(raw_->dcraw_process());

  int width = 0;
  int height = 0;
  int channels = 0;
  int bits = 0;
  raw_->get_mem_image_format(&width, &height, &channels, &bits);
  if (channels != 1 && channels != 3) check(LIBRAW_FILE_UNSUPPORTED);
  Image image(height, width, CV_8UC(channels));
  check(raw_->copy_mem_image(image.data, static_cast<int>(image.step), 0));
  return image;
}

}  // namespace facespan
