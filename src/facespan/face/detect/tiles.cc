#include "facespan/face/detect/tiles.h"

#include <algorithm>

namespace facespan {
namespace {

constexpr int kTileSide = 1152;
constexpr int kTileOverlap = 128;
constexpr int kGrid = 32;  // The widest stride, to which a tile would be padded anyway.

// The fewest equal, overlapping pieces that cover a side.
std::vector<cv::Range> pieces(int length) {
  const int span = length - kTileOverlap;
  const int count = cv::divUp(std::max(span, 1), kTileSide - kTileOverlap);
  std::vector<cv::Range> ranges;
  ranges.reserve(count);
  for (int i = 0; i < count; ++i) {
    ranges.emplace_back(span * i / count, span * (i + 1) / count + kTileOverlap);
  }
  return ranges;
}

// On the tile's own grid, so that a network gives the same there as for all of the tile.
cv::Rect around(const Box& box, const cv::Rect& tile) {
  const float margin = std::max({box.width / 2, box.height / 2, 20.0F});
  const Box inner = box - cv::Point2f(tile.tl());
  const auto down = [&](float place) { return cvFloor((place - margin) / kGrid) * kGrid; };
  const auto up = [&](float place) { return cvCeil((place + margin) / kGrid) * kGrid; };
  const cv::Rect part(cv::Point(down(inner.x), down(inner.y)),
                      cv::Point(up(inner.br().x), up(inner.br().y)));
  return (part + tile.tl()) & tile;
}

std::vector<cv::Rect> parts_around(std::span<const Box> boxes, const cv::Rect& tile) {
  std::vector<cv::Rect> parts;
  for (const Box& box : boxes) {
    if ((box & Box(tile)).area() < box.area() / 4) continue;
    cv::Rect part = around(box, tile);
    std::erase_if(parts, [&](const cv::Rect& other) {
      const bool saves = (part | other).area() <= part.area() + other.area();
      if (saves) part |= other;
      return saves;
    });
    parts.push_back(part);
  }
  double area = 0;
  for (const cv::Rect& part : parts) area += part.area();
  return area > 0.8 * tile.area() ? std::vector{tile} : parts;
}

}  // namespace

std::vector<cv::Rect> tiles_of(cv::Size image) {
  std::vector<cv::Rect> tiles;
  for (const cv::Range& rows : pieces(image.height)) {
    for (const cv::Range& columns : pieces(image.width))
      tiles.emplace_back(columns.start, rows.start, columns.size(), rows.size());
  }
  return tiles;
}

std::vector<cv::Rect> tiles_around(std::span<const Box> boxes, cv::Size image) {
  std::vector<cv::Rect> parts;
  for (const cv::Rect& tile : tiles_of(image))
    std::ranges::copy(parts_around(boxes, tile), std::back_inserter(parts));
  return parts;
}

bool is_cut(const Box& box, const cv::Rect& tile, cv::Size image) {
  constexpr float kSlack = 4;
  return (tile.x > 0 && box.x < tile.x + kSlack) || (tile.y > 0 && box.y < tile.y + kSlack) ||
         (tile.br().x < image.width && box.br().x > tile.br().x - kSlack) ||
         (tile.br().y < image.height && box.br().y > tile.br().y - kSlack);
}

}  // namespace facespan
