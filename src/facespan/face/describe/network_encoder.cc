#include "facespan/face/describe/network_encoder.h"

#include "facespan/face/describe/align.h"

namespace facespan {
namespace {

// As SFace and the other networks do that were trained with an angular margin.
bool takes_arcface_crops(const InputFormat& format) {
  return std::ranges::equal(
      format.landmarks, face_of_crop(format.size).landmarks,
      [&](cv::Point2f a, cv::Point2f b) { return cv::norm(a - b) < 0.02 * format.size.height; });
}

}  // namespace

EncoderIdentity NetworkEncoder::identity() const {
  return {network_.manifest().name, fingerprint(network_.manifest())};
}

Vector NetworkEncoder::embed(const Image& photo, const Face& face) const {
  const InputFormat& format = network_.manifest().input;
  const Image crop = aligned(photo, face.landmarks, format.landmarks, format.size);
  Vector embedding = network_.run(crop).normalized();
  // The mirror image doubles the time. ArcFace's family makes nearly the same of it, and so gains
  // next to nothing; an older network is steadier with the mean of the two.
  if (takes_arcface_crops(format)) return embedding;
  return (embedding + network_.run(mirrored(crop)).normalized()).normalized();
}

}  // namespace facespan
