#include "facespan/tasks/bodies/places.h"

#include "facespan/core/advice.h"
#include "facespan/data/cells.h"

namespace facespan {
namespace {

// Without the spaces and brackets that a list is often typed with.
std::vector<std::string> parts_of(std::string text, char separator) {
  std::erase_if(text, [](char letter) {
    return std::string_view(" []()").find(letter) != std::string::npos;
  });
  std::vector<std::string> parts;
  for (const auto& part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

// NaN unless it is a number from zero.
float amount_in(const std::string& text) {
  const float value = strict_number(text).value_or(-1);
  return value >= 0 ? value : NAN;
}

double seconds_in(const std::string& text) {
  double seconds = text.empty() ? NAN : 0;
  for (const std::string& part : parts_of(text, ':')) seconds = 60 * seconds + amount_in(part);
  return seconds;
}

GivenHoop parse_hoop(const std::string& text) {
  const std::vector<std::string> parts = parts_of(text, ',');
  if (parts.size() == 4 || parts.size() == 5) {
    const auto sides = std::span(parts).last(4);
    const GivenHoop hoop{
        {amount_in(sides[0]), amount_in(sides[1]), amount_in(sides[2]), amount_in(sides[3])},
        parts.size() == 5 ? std::optional(seconds_in(parts[0])) : std::nullopt};
    if (std::isfinite(hoop.box.x + hoop.box.y + hoop.time.value_or(0)) && hoop.box.width > 0 &&
        hoop.box.height > 0)
      return hoop;
  }
  throw InputError(
      "{} is the rim's left, top, width and height in pixels, such as 600,175,38,10, perhaps after "
      "a "
      "time; not '{}'",
      option_text("hoop"), text);
}

}  // namespace

Spot parse_spot(const std::string& text) {
  const std::vector<std::string> parts = parts_of(text, ',');
  if (parts.size() == 3) {
    const Spot spot{seconds_in(parts[0]), {amount_in(parts[1]), amount_in(parts[2])}};
    if (std::isfinite(spot.time + spot.place.x + spot.place.y)) return spot;
  }
  throw InputError(
      "{} is a time and a place in pixels from the top left, such as 0:12.5,320,200; not '{}'",
      option_text("at"), text);
}

ShotOptions shot_options(const std::string& hoop, std::optional<double> speed) {
  if (speed && !is_video_speed(*speed)) {
    throw InputError(
        "{} is 2 for a video that runs twice as fast as life, and 0.25 for slow motion; not {}",
        option_text("speed"), *speed);
  }
  return {hoop.empty() ? std::nullopt : std::optional(parse_hoop(hoop)), speed};
}

}  // namespace facespan
