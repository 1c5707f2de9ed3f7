#include "facespan/face/detect/coarse_pass.h"

#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/levels.h"
#include "facespan/face/detect/tiles.h"

namespace facespan {
namespace {

constexpr int kLeastCoarseLevel = 1600;
constexpr int kHintedAt = 10;        // Pixels of a face that the coarse pass still notices.
constexpr float kLeastHint = 0.05F;  // For a small face. A larger one needs more, as it costs more.
constexpr float kLikelyHint = 0.5F;
constexpr int kCrowd = 5;
constexpr float kClearConfidence = 0.8F;

}  // namespace

bool suits_coarse_pass(const Image& photo, int level_length, int least_face) {
  const double on_half = 0.5 * least_face * level_length / std::max(photo.cols, photo.rows);
  return level_length >= kLeastCoarseLevel && (least_face == 0 || on_half >= kHintedAt);
}

std::vector<Face> coarse_to_fine(const YuNetNetwork& network, const Image& level, const Image& half,
                                 cv::Size photo, float least_confidence, Picture picture) {
  const float scale = 1.0F * level.cols / photo.width;
  const auto in_level = [&](std::span<const cv::Rect> parts) {
    return network.candidates_in(tiles_on(level, parts), photo, least_confidence);
  };
  // It takes the colour of skin for the network to notice a face of so few pixels. But a tint also
  // makes faces of other things, so it gives only hints.
  const bool is_tinted = is_colourless(half);
  const Image coloured = is_tinted ? skin_tinted(half) : half;
  std::vector<Face> found =
      network.candidates_in(tiles_on(coloured, tiles_of(half.size())), photo, kLeastHint);
  std::vector<Box> hints;
  int tiny_faces = 0;
  for (const Face& face : weighted_nms(found)) {
    const float seen = size_of(face) * scale / 2;
    const bool is_clear =
        !is_tinted && seen >= kClearWhenCoarse && face.confidence >= kClearConfidence;
    if (!is_clear && face.confidence * kClearWhenCoarse >= kLeastHint * seen)
      hints.emplace_back(face.box.tl() * scale, face.box.br() * scale);
    if (seen < kSurelySeen && face.confidence >= kLikelyHint) ++tiny_faces;
  }
  // A crowd has more faces than the coarse pass sees, and a photo gets no second chance.
  if (picture == Picture::kPhoto && tiny_faces >= kCrowd) return in_level(tiles_of(level.size()));

  std::erase_if(found, [&](const Face& face) {
    return is_tinted || size_of(face) * scale / 2 < kSurelySeen ||
           face.confidence < least_confidence;
  });
  std::ranges::copy(in_level(tiles_around(hints, level.size())), std::back_inserter(found));
  return found;
}

}  // namespace facespan
