#include "facespan/face/detect/yunet.h"

#include <cmath>
#include <complex>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "facespan/core/parallel.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/levels.h"
#include "facespan/face/detect/tiles.h"

namespace facespan {
namespace {

// The network sees faces from about 12 to 400 pixels wide, so each level of the pyramid is a
// quarter of the one before. Sizes are those of the longest side.
constexpr int kSmallestFirstLevel = 128;
constexpr int kLargestFirstLevel = 2048;  // Or half the photo, so no face of 40 pixels is lost.
constexpr int kLargestLastLevel = 400;
constexpr int kLevelRatio = 4;
constexpr int kSurelySeen = 20;  // Pixels of a face on a level.

// The first level of a large picture is most of the work, and most of it shows no face. So it is
// scouted at half its size, and searched only around what is hinted at there. The scout's word
// stands for a face that it sees large and clearly.
constexpr int kLeastScoutedLevel = 1600;
constexpr int kHintedAt = 10;        // Pixels of a face that the scout still notices.
constexpr float kLeastHint = 0.05F;  // For a small face. A larger one needs more, as it costs more.
constexpr float kLikelyHint = 0.5F;
constexpr int kCrowd = 5;
constexpr float kClearSize = 32;
constexpr float kClearConfidence = 0.8F;

constexpr float kLeastConfidence = 0.65F;

constexpr std::array kStrides{8, 16, 32};
const std::vector<std::string> kOutputs{"cls_8",  "obj_8",  "bbox_8",  "kps_8",
                                        "cls_16", "obj_16", "bbox_16", "kps_16",
                                        "cls_32", "obj_32", "bbox_32", "kps_32"};

int first_level(int longest, int least_face) {
  const int usual =
      std::clamp(longest, kSmallestFirstLevel, std::max(kLargestFirstLevel, longest / 2));
  if (least_face == 0) return usual;
  return std::min(usual, std::max(kLargestFirstLevel / 2, longest * kSurelySeen / least_face));
}

// A face's box corners and landmarks as rows of x and y, so that they move and average as one.
using Points = Eigen::Array<float, 7, 2>;

Points points_of(const Face& face) {
  Points points;
  points.topRows<2>() << face.box.x, face.box.y, face.box.br().x, face.box.br().y;
  for (int i = 0; i < 5; ++i) points.row(2 + i) << face.landmarks[i].x, face.landmarks[i].y;
  return points;
}

Face face_at(const Points& points, float confidence) {
  const auto point = [&](int row) { return cv::Point2f(points(row, 0), points(row, 1)); };
  return {Box(point(0), point(1)), confidence, {point(2), point(3), point(4), point(5), point(6)}};
}

// Non-maximum suppression that keeps the weighted mean of each group, whose landmarks are steadier
// than those of the best candidate alone.
std::vector<Face> weighted_nms(std::vector<Face> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &Face::confidence);
  std::vector<Face> faces;
  while (!candidates.empty()) {
    const Face best = candidates.front();
    Points sum = Points::Zero();
    float weight = 0;
    for (const Face& candidate : candidates) {
      if (overlap(candidate.box, best.box) < 0.5F) continue;
      sum += candidate.confidence * points_of(candidate);
      weight += candidate.confidence;
    }
    faces.push_back(face_at(sum / weight, best.confidence));
    std::erase_if(candidates, [&](const Face& candidate) {
      // A box inside another is a part of a large face, seen on a level too fine for it.
      const float smaller = std::min(candidate.box.area(), best.box.area());
      return overlap(candidate.box, best.box) > 0.3F ||
             (candidate.box & best.box).area() > 0.7F * smaller;
    });
  }
  return faces;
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

std::vector<Face> YuNet::candidates(const Image& image, const cv::Rect& tile,
                                    float least_confidence) const {
  Image padded = Image::zeros(cv::roundUp(tile.height, kStrides.back()),
                              cv::roundUp(tile.width, kStrides.back()), image.type());
  image(tile).copyTo(padded(cv::Rect({0, 0}, tile.size())));
  const std::vector<Vector> outputs = network_.run(padded, kOutputs);

  std::vector<Face> faces;
  for (std::size_t head = 0; head < kStrides.size(); ++head) {
    const int stride = kStrides[head];
    const int columns = padded.cols / stride;
    const Vector confidences = outputs[4 * head].cwiseProduct(outputs[4 * head + 1]).cwiseSqrt();
    for (int cell = 0; cell < confidences.size(); ++cell) {
      if (confidences(cell) < least_confidence) continue;
      // In strides from the cell's corner: the centre, the logarithm of the size, the landmarks.
      const auto box = outputs[4 * head + 2].segment<4>(4 * cell).array();
      const auto landmarks = outputs[4 * head + 3].segment<10>(10 * cell).array();
      const Eigen::Array<float, 1, 2> half = box.tail<2>().exp() / 2;
      Points points;
      points << box.head<2>() - half, box.head<2>() + half,
          landmarks.reshaped<Eigen::RowMajor>(5, 2);
      const cv::Point corner = tile.tl() + cv::Point(cell % columns, cell / columns) * stride;
      points = (points * stride).rowwise() + Eigen::Array<float, 1, 2>(corner.x, corner.y);
      const Face face = face_at(points, confidences(cell));
      if (face.box.area() >= 1 && !is_cut(face.box, tile, image.size())) faces.push_back(face);
    }
  }
  return faces;
}

// The network's landmarks show only a third to a half of a head's tilt. So a tilted face is turned
// back by twice what they show and looked at again, until they lie level.
Face YuNet::levelled(const Image& photo, Face face, bool rough) const {
  constexpr float kLevelEnough = 0.07F;
  constexpr int kMostLooks = 3;
  constexpr float kFaceSide = 96;
  const cv::Rect view(0, 0, 160, 160);
  const cv::Point2f middle = view.br() / 2;
  const Box expected(middle.x - kFaceSide / 2, middle.y - kFaceSide / 2, kFaceSide, kFaceSide);
  const cv::Point2f centre = (face.box.tl() + face.box.br()) / 2;

  float turn = 0;
  float tilt = tilt_of(face.landmarks);
  for (int look = 0; look < kMostLooks && (std::abs(tilt) > kLevelEnough || (rough && look == 0));
       ++look) {
    turn += 2 * tilt;
    const auto factor = std::polar(kFaceSide / std::max(face.box.width, face.box.height), -turn);
    Landmarks places = face.landmarks;
    for (cv::Point2f& place : places) place = turned(place - centre, factor) + middle;
    const std::vector<Face> seen =
        weighted_nms(candidates(aligned(photo, face.landmarks, places, view.size()), view, 0.6F));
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

// A small patch that is blurred for nothing does little harm, and small faces get low confidences.
// The numbers were chosen on the first half of the photos of bench/blur_coverage.py.
float YuNet::least_to_hide(float share, Purpose purpose) {
  return std::clamp(0.4F + 0.15F * std::log2(8 * share), 0.15F,
                    purpose == Purpose::kGenerous ? 0.4F : kLeastConfidence);
}

std::vector<YuNet::Tile> YuNet::on(const Image& level, std::span<const cv::Rect> parts) {
  std::vector<Tile> tiles;
  for (const cv::Rect& part : parts) tiles.emplace_back(level, part);
  return tiles;
}

std::vector<Face> YuNet::candidates_in(std::span<const Tile> tiles, cv::Size photo,
                                       float least_confidence) const {
  std::vector<std::vector<Face>> found(tiles.size());
  parallel_for(std::ssize(tiles), [&](Index i) {
    const auto& [level, part] = tiles[i];
    const Eigen::Array<float, 1, 2> scale(1.0F * photo.width / level.cols,
                                          1.0F * photo.height / level.rows);
    for (const Face& candidate : candidates(level, part, least_confidence))
      found[i].push_back(face_at(points_of(candidate).rowwise() * scale, candidate.confidence));
  });
  const auto all = found | std::views::join;
  return {all.begin(), all.end()};
}

bool YuNet::may_scout(const Image& photo, int first, Search search) const {
  const int longest = std::max(photo.cols, photo.rows);
  const bool may_be_quick = search.picture == Picture::kFrame ||
                            (first < longest && (search.purpose == Purpose::kUsual ||
                                                 search.purpose == Purpose::kWanted));
  const double least_face = search.purpose == Purpose::kWanted ? options().min_size : 0;
  const bool wants_smaller = least_face > 0 && least_face * first < 2.0 * kHintedAt * longest;
  // It takes the colour of skin for the network to notice a face of so few pixels.
  return may_be_quick && first >= kLeastScoutedLevel && !wants_smaller && !is_colourless(photo);
}

std::vector<Face> YuNet::scouted(const Image& level, const Image& half, cv::Size photo,
                                 float least_confidence, Picture picture) const {
  const float scale = 1.0F * level.cols / photo.width;
  std::vector<Face> found = candidates_in(on(half, tiles_of(half.size())), photo, kLeastHint);
  std::vector<Box> hints;
  int tiny_faces = 0;
  for (const Face& face : weighted_nms(found)) {
    const float seen = size_of(face) * scale / 2;
    const bool is_clear = seen >= kClearSize && face.confidence >= kClearConfidence;
    if (!is_clear && face.confidence * kClearSize >= kLeastHint * seen)
      hints.emplace_back(face.box.tl() * scale, face.box.br() * scale);
    if (seen < kSurelySeen && face.confidence >= kLikelyHint) ++tiny_faces;
  }
  // A crowd has more faces than the scout sees, and a photo gets no second chance.
  if (picture == Picture::kPhoto && tiny_faces >= kCrowd)
    return candidates_in(on(level, tiles_of(level.size())), photo, least_confidence);

  std::erase_if(found, [&](const Face& face) {
    return size_of(face) * scale / 2 < kSurelySeen || face.confidence < least_confidence;
  });
  std::ranges::copy(
      candidates_in(on(level, tiles_around(hints, level.size())), photo, least_confidence),
      std::back_inserter(found));
  return found;
}

std::vector<Face> YuNet::search(const Image& photo, Search search) const {
  const Purpose purpose = search.purpose;
  const bool hiding = purpose == Purpose::kGenerous || purpose == Purpose::kSecondLook;
  const double boost = !hiding ? 1 : purpose == Purpose::kGenerous ? 2 : std::numbers::sqrt2;
  const SearchOptions wanted = purpose == Purpose::kWanted ? options() : SearchOptions();
  const auto asked = static_cast<float>(wanted.min_confidence);
  const float usual = asked > 0 ? std::min(asked, kLeastConfidence) : kLeastConfidence;
  const auto least_confidence = [&](float share) {
    return hiding ? least_to_hide(share, purpose) : usual;
  };
  const int longest = std::max(photo.cols, photo.rows);
  const int first = cvFloor(boost * first_level(longest, wanted.min_size));
  const bool scouts = may_scout(photo, first, search);

  std::vector<Face> found;
  std::vector<Tile> tiles;
  Image level = photo;
  for (int side = first;; side /= kLevelRatio) {
    level = quickly_fitted_within(level, side);
    if (side == first && scouts) {
      const Image half = quickly_fitted_within(level, side / 2);
      found = scouted(std::exchange(level, half), half, photo.size(), least_confidence(0),
                      search.picture);
    } else {
      std::ranges::copy(on(level, tiles_of(level.size())), std::back_inserter(tiles));
    }
    if (side <= kLargestLastLevel) break;
  }
  std::ranges::copy(candidates_in(tiles, photo.size(), least_confidence(0)),
                    std::back_inserter(found));
  std::erase_if(found, [&](const Face& face) {
    return face.confidence < least_confidence(size_of(face) / longest);
  });

  std::vector<Face> faces = weighted_nms(std::move(found));
  if (hiding || purpose == Purpose::kHiding) return faces;  // Only their boxes are used.
  for (Face& face : faces) {
    // Landmarks from a level on which the face was tiny are coarser than the photo allows.
    const float seen = size_of(face) * first / longest;
    const bool by_scout = scouts && seen >= 2 * kClearSize;
    face = levelled(
        photo, face,
        by_scout ? seen < 6 * kSurelySeen : 3 * first < 2 * longest && seen < 3 * kSurelySeen);
  }
  return faces;
}

}  // namespace facespan
