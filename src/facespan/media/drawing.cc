#include "facespan/media/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "facespan/core/matrix.h"
#include "facespan/core/text.h"
#include "facespan/media/vips.h"

namespace facespan {
namespace {

const Color kWhite{255, 255, 255};

cv::Rect bounds(const Image& image) { return {{0, 0}, image.size()}; }

// How much ink each pixel of the text gets. Pango shapes it and finds a font for each script.
Image ink_of(const std::string& text, int font_pixels) {
  start_vips();
  g_autofree gchar* escaped = g_markup_escape_text(printable(text).c_str(), -1);
  const std::string font = fmt::format("Noto Sans {}px", font_pixels);
  // A pair of bars gives every line the same height and baseline, whatever its letters.
  const std::string markup =
      fmt::format("<span alpha='1%'>|</span>{0}<span alpha='1%'>|</span>", escaped);
  return from_vips(
      vips::VImage::text(markup.c_str(), vips::VImage::option()->set("font", font.c_str())));
}

// White text on a strip of colour.
Image label(const std::string& text, int font_pixels, const Color& color) {
  Image ink;
  const int margin = std::max(font_pixels / 6, 2);
  cv::copyMakeBorder(ink_of(text, font_pixels), ink, margin, margin, 0, 0, cv::BORDER_CONSTANT);
  const Image strip(ink.size(), CV_8UC3, color);
  return strip + (kWhite - strip).mul(to_rgb(ink), 1.0 / 255);
}

// Copies as much of `patch` as fits.
void paste(const Image& patch, const Image& canvas, cv::Point corner) {
  const cv::Rect area = cv::Rect(corner, patch.size()) & bounds(canvas);
  if (!area.empty()) patch(area - corner).copyTo(canvas(area));
}

Image shrunk_to_fit(const Image& image, cv::Size room) {
  const double scale =
      std::min({1.0 * room.width / image.cols, 1.0 * room.height / image.rows, 1.0});
  return fitted_within(image, static_cast<int>(scale * std::max(image.cols, image.rows)));
}

// From the middle, in sides of the box. Its corners lie at 0.707.
constexpr float kFullCover = 0.72F;
constexpr float kFadedCover = 0.82F;

// Averaging down to a few cells discards the detail; a Gaussian blur could be partly undone.
Image smeared(const Image& area) {
  const int side = std::min(std::max(area.cols, area.rows), 64);
  return resized(resized(quickly_fitted_within(area, side), {4, 4}), area.size());
}

// Copies `fill` onto a canvas of its size, in an oval around the box that fades at its rim.
void lay_oval(const Image& fill, const Box& box, Image canvas) {
  const cv::Point2f middle = (box.tl() + box.br()) / 2 - cv::Point2f(0.5F, 0.5F);
  const int bands = canvas.channels();
  for (int y = 0; y < canvas.rows; ++y) {
    const float down = (y - middle.y) / box.height;
    const auto within = [&](float radius) {
      const float half = box.width * std::sqrt(std::max(radius * radius - down * down, 0.0F));
      return cv::Range(std::clamp(cvCeil(middle.x - half), 0, canvas.cols),
                       std::clamp(cvCeil(middle.x + half), 0, canvas.cols));
    };
    const cv::Range full = within(kFullCover);
    const cv::Range faded = within(kFadedCover);
    const uchar* from = fill.ptr(y);
    uchar* to = canvas.ptr(y);
    std::copy(from + Index{full.start} * bands, from + Index{full.end} * bands,
              to + Index{full.start} * bands);
    for (const cv::Range rim : {cv::Range(faded.start, full.start), {full.end, faded.end}}) {
      for (int x = rim.start; x < rim.end; ++x) {
        const float across = (x - middle.x) / box.width;
        const float weight =
            (kFadedCover - std::sqrt(across * across + down * down)) / (kFadedCover - kFullCover);
        for (int i = x * bands; i < (x + 1) * bands; ++i)
          to[i] = cv::saturate_cast<uchar>(to[i] + weight * (from[i] - to[i]));
      }
    }
  }
}

}  // namespace

Image annotated(const Image& photo, std::span<const Mark> marks) {
  Image canvas = to_rgb(photo).clone();
  const int longest = std::max(photo.cols, photo.rows);
  for (const Mark& mark : marks) {
    cv::rectangle(canvas, mark.box, mark.color, std::max(longest / 500, 2));
  }
  std::vector<cv::Rect> labels;
  for (const Mark& mark : marks) {  // After every box, so that no line crosses a name.
    if (mark.text.empty()) continue;
    const cv::Rect box = mark.box;
    const int font_pixels = std::max(std::clamp(box.width / 5, longest / 90, longest / 30), 11);
    const Image strip = shrunk_to_fit(label(mark.text, font_pixels, mark.color), canvas.size());
    cv::Rect place({std::max(std::min(box.x, canvas.cols - strip.cols), 0), box.br().y},
                   strip.size());
    const auto is_in_the_way = [&](const cv::Rect& other) { return !(place & other).empty(); };
    while (std::ranges::any_of(labels, is_in_the_way)) place.y += strip.rows / 4 + 1;
    place.y = std::min(place.y, canvas.rows - strip.rows);
    paste(strip, canvas, place.tl());
    labels.push_back(place);
  }
  return canvas;
}

Image covered(const Image& photo, std::span<const Box> boxes, Cover cover) {
  Image canvas = photo.clone();
  for (const Box& box : boxes) {
    const cv::Point2f middle = (box.tl() + box.br()) / 2;
    const cv::Point2f reach(box.width * kFadedCover + 1, box.height * kFadedCover + 1);
    const cv::Rect area = cv::Rect(Box(middle - reach, middle + reach)) & bounds(canvas);
    if (area.empty() || box.empty()) continue;
    lay_oval(
        cover == Cover::kSolid ? Image(area.size(), canvas.type(), kGray) : smeared(canvas(area)),
        box - cv::Point2f(area.tl()), canvas(area));
  }
  return canvas;
}

Image contact_sheet(std::span<const Tile> tiles, int columns, int side, const std::string& title) {
  constexpr int kGap = 4;
  constexpr int kCaptionHeight = 18;
  const int top = title.empty() ? kGap : 34;
  const cv::Size cell(side + kGap, side + kCaptionHeight + kGap);
  const int rows = static_cast<int>((std::ssize(tiles) + columns - 1) / columns);
  const Color paper{32, 32, 32};
  Image sheet(top + rows * cell.height, kGap + columns * cell.width, CV_8UC3, paper);

  const auto write = [&](const std::string& text, int font_pixels, const Color& color,
                         const cv::Rect& area) {
    sheet(area).setTo(color);
    if (text.empty()) return;
    const Image strip = shrunk_to_fit(label(text, font_pixels, color), area.size());
    paste(strip, sheet(area), {0, (area.height - strip.rows) / 2});
  };
  write(title, 16, paper, {0, 0, sheet.cols, top});
  for (int i = 0; i < std::ssize(tiles); ++i) {
    const cv::Point corner(kGap + i % columns * cell.width, top + i / columns * cell.height);
    const Image picture = to_rgb(fitted_within(tiles[i].image, side));
    paste(picture, sheet, corner + cv::Point(side - picture.cols, side - picture.rows) / 2);
    write(tiles[i].caption, 12, tiles[i].color, {corner.x, corner.y + side, side, kCaptionHeight});
  }
  return sheet;
}

}  // namespace facespan
