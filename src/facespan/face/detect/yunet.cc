#include "facespan/face/detect/yunet.h"

#include <cmath>
#include <complex>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "facespan/face/describe/align.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/coarse_pass.h"
#include "facespan/face/detect/tiles.h"

namespace facespan {
namespace {

// The network sees faces from about 12 to 400 pixels wide, so each level of the pyramid is a
// quarter of the one before. Sizes are those of the longest side.
constexpr int kSmallestFirstLevel = 128;
constexpr int kLargestFirstLevel = 2048;  // Or half the photo, so no face of 40 pixels is lost.
constexpr int kLargestLastLevel = 400;
constexpr int kLevelRatio = 4;

int first_level(int longest, int least_face) {
  const int usual =
      std::clamp(longest, kSmallestFirstLevel, std::max(kLargestFirstLevel, longest / 2));
  if (least_face == 0) return usual;
  return std::min(usual, std::max(kLargestFirstLevel / 2, longest * kSurelySeen / least_face));
}

// Landmarks from a level on which the face was tiny are coarser than the photo allows. `seen` is
// the face's size on the first level.
bool has_rough_landmarks(float seen, bool shrunk, bool coarse_first) {
  if (coarse_first && seen >= 2 * kClearWhenCoarse) return seen < 6 * kSurelySeen;
  return shrunk && seen < 3 * kSurelySeen;
}

// In radians, clockwise, from the lines across the face and the lines down it.
float tilt_of(const Landmarks& points) {
  const cv::Point2f across = points[1] - points[0] + points[4] - points[3];
  const cv::Point2f down = points[3] - points[0] + points[4] - points[1];
  return std::atan2(across.y - down.x, across.x + down.y);
}

cv::Point2f turned(cv::Point2f point, std::complex<float> factor) {
  const std::complex<float> product = std::complex(point.x, point.y) * factor;
  return {product.real(), product.imag()};
}

}  // namespace

// The network's landmarks show only a third to a half of a head's tilt. So a tilted face is turned
// back by twice what they show and looked at again, until they lie level.
Face YuNet::levelled(const Image& photo, Face face, bool rough, float turn) const {
  constexpr float kLevelEnough = 0.07F;
  constexpr int kMostLooks = 3;
  constexpr float kFaceSide = 96;
  const cv::Rect view(0, 0, 160, 160);
  const cv::Point2f middle = view.br() / 2;
  const Box expected(middle.x - kFaceSide / 2, middle.y - kFaceSide / 2, kFaceSide, kFaceSide);
  const cv::Point2f centre = (face.box.tl() + face.box.br()) / 2;

  float tilt = std::remainder(tilt_of(face.landmarks) - turn, 2 * std::numbers::pi_v<float>);
  for (int look = 0; look < kMostLooks && (std::abs(tilt) > kLevelEnough || (rough && look == 0));
       ++look) {
    turn += 2 * tilt;
    const auto factor = std::polar(kFaceSide / std::max(face.box.width, face.box.height), -turn);
    Landmarks places = face.landmarks;
    for (cv::Point2f& place : places) place = turned(place - centre, factor) + middle;
    const std::vector<Face> seen = weighted_nms(network_.candidates(
        aligned(photo, face.landmarks, places, view.size(), Border::kContinued), view, 0.6F));
    const auto same = std::ranges::find_if(seen, [&](const Face& one) {
      return overlap(one.box, expected) > 0.4F;  // Not a neighbour.
    });
    if (same == seen.end()) break;
    tilt = tilt_of(same->landmarks);
    face.landmarks = same->landmarks;
    for (cv::Point2f& point : face.landmarks)
      point = turned(point - middle, 1.0F / factor) + centre;
  }
  return face;
}

Face YuNet::refined(const Image& photo, const Face& face) const {
  constexpr float kQuarter = std::numbers::pi_v<float> / 2;
  return levelled(photo, face, true, kQuarter * std::round(tilt_of(face.landmarks) / kQuarter));
}

// The half may be a little smaller than the first level, as that of 4000 pixels is.
bool YuNet::searches_at_half_size(int longest_side) const {
  return first_level(longest_side, options().min_size) <= 0.53 * longest_side;
}

std::vector<Face> YuNet::search(const Image& photo, const SearchPlan& plan) const {
  const auto least_confidence = [&](float share) {
    return plan.least_confidence ? plan.least_confidence(share) : kUsualConfidence;
  };
  const int longest = std::max(photo.cols, photo.rows);
  const int whole = longest * plan.reduction;
  const int wanted = cvFloor(plan.magnification * first_level(whole, plan.least_face));
  const int first = plan.reduction > 1 ? std::min(wanted, longest) : wanted;
  const bool may_be_quick = plan.picture == Picture::kFrame || (first < whole && !plan.exhaustive);
  const bool coarse_first =
      may_be_quick &&
      suits_coarse_pass(photo, first, (plan.least_face + plan.reduction - 1) / plan.reduction);

  std::vector<Face> found;
  std::vector<LevelTile> tiles;
  Image level = photo;
  for (int side = first;; side /= kLevelRatio) {
    level = quickly_fitted_within(level, side);
    if (side == first && coarse_first) {
      Image half;
      cv::resize(level, half, {}, 0.5, 0.5, cv::INTER_AREA);
      found = coarse_to_fine(network_, std::exchange(level, half), half, photo.size(),
                             least_confidence(0), plan.picture);
    } else {
      std::ranges::copy(tiles_on(level, tiles_of(level.size())), std::back_inserter(tiles));
    }
    if (side <= kLargestLastLevel) break;
  }
  std::ranges::copy(network_.candidates_in(tiles, photo.size(), least_confidence(0)),
                    std::back_inserter(found));
  std::erase_if(found, [&](const Face& face) {
    return face.confidence < least_confidence(size_of(face) / longest);
  });

  std::vector<Face> faces = weighted_nms(std::move(found));
  if (!plan.needs_landmarks) return faces;
  for (Face& face : faces) {
    if (plan.reduction > 1 && size_of(face) < kLeastReducedFace) continue;
    const float seen = size_of(face) * first / longest;
    face = levelled(photo, face, has_rough_landmarks(seen, 3 * first < 2 * whole, coarse_first));
  }
  return faces;
}

}  // namespace facespan
