#include "facespan/media/perceptual_hash.h"

#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace facespan {
namespace {

constexpr int kMostCells = 24;  // Along the longer side.
constexpr int kMostCellsOfAFace = 8;
constexpr int kHeader = 2;

using Cells = cv::Mat_<float>;

// The four quarter turns, and their mirror images.
const std::array<cv::Matx22f, 8> kWaysUp{{{1, 0, 0, 1},
                                          {0, -1, 1, 0},
                                          {-1, 0, 0, -1},
                                          {0, 1, -1, 0},
                                          {-1, 0, 0, 1},
                                          {0, 1, 1, 0},
                                          {1, 0, 0, -1},
                                          {0, -1, -1, 0}}};

cv::Point2f middle_of(const Box& box) { return (box.tl() + box.br()) / 2; }

Box frame_of(cv::Size size) { return {{0, 0}, cv::Size2f(size)}; }

// It takes `from` to `to`.
Placement placement_of(const cv::Matx22f& linear, cv::Point2f from, cv::Point2f to) {
  const cv::Point2f shift = to - linear * from;
  return {{linear(0, 0), linear(0, 1), shift.x, linear(1, 0), linear(1, 1), shift.y}};
}

cv::Mat sums_of(const Thumbnail& photo) {
  cv::Mat sums;
  cv::integral(photo.gray, sums, CV_64F);
  return sums;
}

// Of all that lies above and to the left of a point of the thumbnail, to fractions of a pixel.
double sum_to(const cv::Mat_<double>& sums, float x, float y) {
  const int left = std::min(static_cast<int>(x), sums.cols - 2);
  const int top = std::min(static_cast<int>(y), sums.rows - 2);
  const auto along = [&](int row) {
    return std::lerp(sums(row, left), sums(row, left + 1), static_cast<double>(x - left));
  };
  return std::lerp(along(top), along(top + 1), static_cast<double>(y - top));
}

Box cell_of(cv::Size photo, cv::Size grid, int row, int column) {
  const cv::Size2f side(1.0F * photo.width / grid.width, 1.0F * photo.height / grid.height);
  return {{column * side.width, row * side.height}, side};
}

// The mean brightness that another photo has in each cell of one's grid. NaN where it ends.
Cells cells_in(const cv::Mat_<double>& sums, cv::Size other, const Placement& placement,
               cv::Size photo, cv::Size grid) {
  const float across = 1.0F * Thumbnail::kSide / other.width;
  const float down = 1.0F * Thumbnail::kSide / other.height;
  Cells cells(grid, NAN);
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const Box whole = placement(cell_of(photo, grid, row, column));
      const Box seen = whole & frame_of(other);
      if (seen.empty() || seen.area() < 0.9F * whole.area()) continue;
      const cv::Point2f from(seen.x * across, seen.y * down);
      const cv::Point2f to(seen.br().x * across, seen.br().y * down);
      cells(row, column) =
          static_cast<float>((sum_to(sums, to.x, to.y) - sum_to(sums, from.x, to.y) -
                              sum_to(sums, to.x, from.y) + sum_to(sums, from.x, from.y)) /
                             Box(from, to).area());
    }
  }
  return cells;
}

// Calls `take(row, column, downward, step)` for each cell with its next one. The steps are in units
// of the least that counts, which follows the contrast and so survives a change of exposure.
template <class Take>
void for_each_step(const Cells& cells, Take take) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(cells, mean, deviation, cells >= 0);
  const float unit = std::max(1.5F, 0.1F * static_cast<float>(deviation[0]));
  for (int row = 0; row < cells.rows; ++row) {
    for (int column = 0; column < cells.cols; ++column) {
      const float here = cells(row, column);
      if (column + 1 < cells.cols) take(row, column, false, (cells(row, column + 1) - here) / unit);
      if (row + 1 < cells.rows) take(row, column, true, (cells(row + 1, column) - here) / unit);
    }
  }
}

// A cell's byte has two digits in base three: 0 for about the same, 1 for brighter, 2 for darker.
int place_value(bool downward) { return downward ? 3 : 1; }

}  // namespace

cv::Point2f Placement::operator()(cv::Point2f point) const {
  return {matrix(0, 0) * point.x + matrix(0, 1) * point.y + matrix(0, 2),
          matrix(1, 0) * point.x + matrix(1, 1) * point.y + matrix(1, 2)};
}

Box Placement::operator()(const Box& box) const {
  cv::Point2f sides(box.width * std::hypot(matrix(0, 0), matrix(1, 0)),
                    box.height * std::hypot(matrix(0, 1), matrix(1, 1)));
  if (std::abs(matrix(1, 0)) > std::abs(matrix(0, 0))) std::swap(sides.x, sides.y);
  return {(*this)(middle_of(box)) - sides / 2, cv::Size2f(sides)};
}

bool Placement::mirrors() const {
  return matrix(0, 0) * matrix(1, 1) < matrix(0, 1) * matrix(1, 0);
}

Thumbnail Thumbnail::of(const Image& photo) {
  // Of a large photo, 64 pixels for each tell as much as all, and far sooner.
  constexpr int kSampled = 4 * kSide;
  Image sample = photo;
  if (std::min(photo.cols, photo.rows) >= 2 * kSampled)
    cv::resize(photo, sample, {kSampled, kSampled});
  return {photo.size(), resized(to_gray(sample), {kSide, kSide})};
}

std::vector<Placement> whole_placements(cv::Size from, cv::Size to) {
  std::vector<Placement> placements;
  for (const cv::Matx22f& way_up : kWaysUp) {
    const cv::Size turned = way_up(0, 0) == 0 ? cv::Size(from.height, from.width) : from;
    if (std::abs(turned.aspectRatio() / to.aspectRatio() - 1) > 0.02) continue;
    const cv::Matx22f scale(1.0F * to.width / turned.width, 0, 0, 1.0F * to.height / turned.height);
    placements.push_back(
        placement_of(scale * way_up, middle_of(frame_of(from)), middle_of(frame_of(to))));
  }
  return placements;
}

struct PerceptualHash::Agreement {
  int steps = 0;  // That are not flat in both photos.
  int contradictions = 0;
  float misfit = 0;  // As that, but by degrees, so that a search can follow it.

  bool holds(int least_steps) const { return steps >= least_steps && 25 * contradictions <= steps; }
  // With a prior, so that a few steps that fit by chance do not win.
  float cost() const { return (misfit + 10) / (steps + 10); }
};

PerceptualHash::PerceptualHash(const Thumbnail& photo, float largest_face) : size_(photo.size) {
  const float side = std::max(largest_face / kMostCellsOfAFace,
                              1.0F * std::max(size_.width, size_.height) / kMostCells);
  const cv::Size grid(std::max(cvFloor(size_.width / side + 0.01), 1),
                      std::max(cvFloor(size_.height / side + 0.01), 1));
  bytes_ = {static_cast<char>(grid.width), static_cast<char>(grid.height)};
  bytes_.resize(kHeader + grid.area());
  for_each_step(cells_in(sums_of(photo), size_, {}, size_, grid),
                [&](int row, int column, bool downward, float step) {
                  const int digit = step > 1 ? 1 : step < -1 ? 2 : 0;
                  char& cell = bytes_[kHeader + row * grid.width + column];
                  cell = static_cast<char>(cell + digit * place_value(downward));
                });
}

PerceptualHash::PerceptualHash(std::string bytes, cv::Size size)
    : bytes_(std::move(bytes)), size_(size) {
  const bool is_sound = bytes_.size() > kHeader && bytes_[0] > 0 && bytes_[1] > 0 &&
                        std::ssize(bytes_) == kHeader + bytes_[0] * bytes_[1];
  if (!is_sound) bytes_ = {1, 1, 0};
}

PerceptualHash::Agreement PerceptualHash::agreement(const cv::Mat& sums, cv::Size other,
                                                    const Placement& placement,
                                                    const Box& part) const {
  const cv::Size grid(bytes_[0], bytes_[1]);
  Cells cells = cells_in(sums, other, placement, size_, grid);
  cells.setTo(NAN, cells > 245);  // Brightening has burnt out what was there.
  Agreement result;
  for_each_step(cells, [&](int row, int column, bool downward, float step) {
    if (std::isnan(step) || (cell_of(size_, grid, row, column) & part).empty()) return;
    const int digit = bytes_[kHeader + row * grid.width + column] / place_value(downward) % 3;
    if (digit == 0 && std::abs(step) <= 1) return;
    // How far it is from giving the same digit.
    const float off = digit == 0 ? std::abs(step) - 1 : 1 - (digit == 1 ? step : -step);
    ++result.steps;
    result.contradictions += off > 0.8F ? 1 : 0;
    result.misfit += std::clamp(off / 3, 0.0F, 1.0F);
  });
  return result;
}

bool PerceptualHash::agrees(const Thumbnail& other, const Placement& placement,
                            const std::optional<Box>& part) const {
  return agreement(sums_of(other), other.size, placement, part.value_or(frame_of(size_)))
      .holds(part ? 0 : 30);
}

int PerceptualHash::step(cv::Point cell, cv::Point next) const {
  if (next.x < cell.x || next.y < cell.y) return -step(next, cell);
  const int digit =
      bytes_[kHeader + cell.y * grid().width + cell.x] / place_value(next.y > cell.y) % 3;
  return digit == 2 ? -1 : digit;
}

// Saving a photo anew moves a step across the threshold now and then, but hardly ever turns it
// round.
bool PerceptualHash::agrees(const PerceptualHash& other, const Placement& placement,
                            const std::optional<Box>& part) const {
  const bool is_turned = placement.matrix(0, 0) == 0;
  if (other.grid() != (is_turned ? cv::Size(grid().height, grid().width) : grid())) return false;
  const auto in_other = [&](cv::Point cell) {
    const cv::Point2f middle = placement(middle_of(cell_of(size_, grid(), cell.y, cell.x)));
    return cv::Point(cvFloor(middle.x * other.grid().width / other.size_.width),
                     cvFloor(middle.y * other.grid().height / other.size_.height));
  };
  int steps = 0;
  int equal = 0;
  int opposite = 0;
  for (int i = 0; i < grid().area(); ++i) {
    const cv::Point cell(i % grid().width, i / grid().width);
    if (part && (cell_of(size_, grid(), cell.y, cell.x) & *part).empty()) continue;
    for (const cv::Point& next : {cell + cv::Point(1, 0), cell + cv::Point(0, 1)}) {
      if (!next.inside({{}, grid()})) continue;
      const int own = step(cell, next);
      const int theirs = other.step(in_other(cell), in_other(next));
      steps += own != 0 || theirs != 0 ? 1 : 0;
      equal += own * theirs > 0 ? 1 : 0;
      opposite += own * theirs < 0 ? 1 : 0;
    }
  }
  return 50 * opposite <= steps && (part || (steps >= 30 && equal >= 0.8 * steps));
}

std::optional<Placement> PerceptualHash::find_crop(const Thumbnail& other,
                                                   std::span<const Box> boxes,
                                                   std::span<const Box> other_boxes) const {
  constexpr std::size_t kMostBoxes = 8;
  constexpr std::size_t kMostClimbs = 6;
  struct Guess {
    cv::Matx22f way_up;
    cv::Point2f from;
    float side;
    // The point that `from` goes to, the side there of what is `side` here, and a tilt, as the
    // length of its arc at that distance.
    cv::Vec4f to;
    float cost = 0;

    Placement placement() const {
      const float tilt = to[3] / to[2];
      const cv::Matx22f turn(std::cos(tilt), -std::sin(tilt), std::sin(tilt), std::cos(tilt));
      return placement_of(turn * way_up * (to[2] / side), from, {to[0], to[1]});
    }
  };
  const cv::Mat sums = sums_of(other);
  const auto rated = [&](Guess guess) {
    guess.cost = agreement(sums, other.size, guess.placement(), frame_of(size_)).cost();
    return guess;
  };

  std::vector<Guess> guesses;
  for (const Box& box : boxes | std::views::take(kMostBoxes)) {
    for (const Box& there : other_boxes | std::views::take(kMostBoxes)) {
      const float side = std::sqrt(there.area());
      for (const cv::Matx22f& way_up : kWaysUp) {
        Guess best{.cost = INFINITY};
        for (const float tilt : {0.0F, -0.1F, 0.1F}) {
          const cv::Vec4f to(middle_of(there).x, middle_of(there).y, side, tilt * side);
          const Guess guess = rated({way_up, middle_of(box), std::sqrt(box.area()), to});
          best = std::ranges::min(best, guess, {}, &Guess::cost);
        }
        guesses.push_back(best);
      }
    }
  }
  std::ranges::stable_sort(guesses, {}, &Guess::cost);

  // A detector's box moves a little with the frame, so the best guesses are moved until they fit.
  for (Guess guess : guesses | std::views::take(kMostClimbs)) {
    for (float stride = guess.to[2] / 16; stride > guess.to[2] / 500;) {
      const Guess before = guess;
      for (int move = 0; move < 8; ++move) {
        Guess moved = before;
        moved.to[move / 2] += move % 2 == 0 ? stride : -stride;
        guess = std::ranges::min(guess, rated(moved), {}, &Guess::cost);
      }
      if (guess.cost >= before.cost) stride /= 2;
    }
    if (agrees(other, guess.placement())) return guess.placement();
  }
  return std::nullopt;
}

std::optional<bool> nearly_equal_hashes(std::string_view a, std::string_view b) {
  if (a.empty() || a.size() != b.size() || a.substr(0, 2) != b.substr(0, 2)) return std::nullopt;
  const int others =
      std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::not_equal_to());
  return others <= std::ssize(a) / 20;
}

}  // namespace facespan
