#include "facespan/face/detect/yunet_network.h"

#include <ranges>

#include "facespan/core/parallel.h"
#include "facespan/face/detect/tiles.h"

namespace facespan {
namespace {

constexpr std::array kStrides{8, 16, 32};
const std::vector<std::string> kOutputs{"cls_8",  "obj_8",  "bbox_8",  "kps_8",
                                        "cls_16", "obj_16", "bbox_16", "kps_16",
                                        "cls_32", "obj_32", "bbox_32", "kps_32"};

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

}  // namespace

std::vector<LevelTile> tiles_on(const Image& level, std::span<const cv::Rect> parts) {
  std::vector<LevelTile> tiles;
  tiles.reserve(parts.size());
  for (const cv::Rect& part : parts) tiles.push_back({level, part});
  return tiles;
}

std::vector<Face> YuNetNetwork::candidates(const Image& image, const cv::Rect& tile,
                                           float least_confidence) const {
  Image padded = image(tile);
  const auto lacking = [](int side) { return cv::roundUp(side, kStrides.back()) - side; };
  if (lacking(tile.height) > 0 || lacking(tile.width) > 0) {
    cv::copyMakeBorder(image(tile), padded, 0, lacking(tile.height), 0, lacking(tile.width),
                       cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
  }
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

std::vector<Face> YuNetNetwork::candidates_in(std::span<const LevelTile> tiles, cv::Size photo,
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

}  // namespace facespan
