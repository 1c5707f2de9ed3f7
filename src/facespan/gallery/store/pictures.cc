#include "facespan/gallery/store/pictures.h"

#include "facespan/face/describe/face_picture.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/staleness.h"
#include "facespan/media/image_file.h"
#include "facespan/media/small_jpeg.h"

namespace facespan {
namespace {

// The pixels of the face's picture that may show a forgotten one. Empty if there are none.
Image forgotten_in(const Gallery& gallery, const StoredFace& stored,
                   std::span<const Place> forgotten) {
  constexpr float kMargin = 0.15F;  // For the forehead and the ears, which a box leaves out.
  const cv::Rect square = picture_square_of(gallery, stored);
  Image mask = Image::zeros(kPictureSide, kPictureSide, CV_8U);
  const auto part = [&](const Box& box) {
    return mask(cv::Rect(face_in_picture({box}, square).box) & cv::Rect({0, 0}, mask.size()));
  };
  std::vector<Box> boxes;
  for (const auto& [box, span, filed_as] : forgotten) {
    const cv::Point2f margin(kMargin * box.width, kMargin * box.height);
    if (span) {
      // In a video the box is that of one frame, so the face may be anywhere in another.
      if (span->start <= stored.time && stored.time < span->end) mask = 255;
    } else if (overlap(box, stored.face.box) <
               kSameFace) {  // Or it is this face, under another name.
      part(Box(box.tl() - margin, box.br() + margin)) = 255;
      boxes.push_back(box);
    }
  }
  part(stored.face.box) = 0;
  for (const Box& box : boxes) part(box) = 255;
  return cv::countNonZero(mask) > 0 ? mask : Image();
}

void blank_in_picture(Gallery& gallery, FaceId face, std::span<const Place> forgotten) {
  const Image mask = forgotten_in(gallery, gallery.face(face), forgotten);
  if (mask.empty()) return;
  Image picture = decode_image(gallery.picture_of(face)).clone();
  if (is_plain(picture)) return;
  picture.setTo(0, mask);
  Sql(gallery, "UPDATE pictures SET jpeg = ? WHERE face = ?",
      as_blob(small_jpeg(picture, kPictureQuality)), face)
      .run();
}

}  // namespace

cv::Rect picture_square_of(const Gallery& gallery, const StoredFace& stored) {
  const Box& box = stored.face.box;
  return version_of_face(gallery, stored.id) == 0
             ? slid_picture_square(box, gallery.media(stored.media).size)
             : picture_square(box);
}

bool is_plain(const Image& picture) {
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(to_gray(picture), &darkest, &brightest);
  return darkest == brightest;
}

void store_picture(Gallery& gallery, FaceId face, MediaId media, const std::string& jpeg) {
  Sql(gallery, "INSERT OR REPLACE INTO pictures VALUES (?, ?)", face, as_blob(jpeg)).run();
  if (const std::vector<Place> forgotten = erased_places(gallery, media); !forgotten.empty())
    blank_in_picture(gallery, face, forgotten);
}

void blank_in_pictures(Gallery& gallery, MediaId media, std::span<const Place> forgotten) {
  for (const FaceId face : all_faces_in(gallery, media)) blank_in_picture(gallery, face, forgotten);
}

}  // namespace facespan
