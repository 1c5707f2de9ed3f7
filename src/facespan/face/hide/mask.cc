#include "facespan/face/hide/mask.h"

#include <algorithm>

namespace facespan {

Box Mask::box_at(double seconds) const {
  if (course.empty()) return box;
  const auto after = std::ranges::upper_bound(course, seconds, {}, &Position::time);
  if (after == course.begin()) return after->box;
  const Position& before = *(after - 1);
  if (after == course.end()) return before.box;
  const auto share = static_cast<float>((seconds - before.time) / (after->time - before.time));
  const auto between = [&](cv::Point2f from, cv::Point2f to) { return from + (to - from) * share; };
  return {between(before.box.tl(), after->box.tl()), between(before.box.br(), after->box.br())};
}

}  // namespace facespan
