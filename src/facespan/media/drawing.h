#pragma once

#include <span>
#include <string>

#include "facespan/media/image.h"

namespace facespan {

using Color = cv::Scalar;  // Red, green, blue; 0 to 255.

// Dark enough for white text, and distinct to people who confuse red with green.
inline const Color kBlue{0, 104, 170};
inline const Color kOrange{200, 80, 0};
inline const Color kGray{95, 95, 95};

// A box on a photo with a line of text, in any script, beside it.
struct Mark {
  Box box;
  std::string text;
  Color color = kBlue;
};

// An RGB copy of `photo` with the marks drawn on it.
Image annotated(const Image& photo, std::span<const Mark> marks);

enum class Cover { kBlur, kSolid };

// A copy of `photo` in which an oval around each box is reduced to a few blended colours, or to
// grey. It fades out only beyond the box's corners.
Image covered(const Image& photo, std::span<const Box> boxes, Cover cover);

struct Tile {
  Image image;
  std::string caption;
  Color color = kGray;
};

// The tiles in rows of `columns`, each fitted into a square of `side` pixels above its caption,
// under a title if there is one.
Image contact_sheet(std::span<const Tile> tiles, int columns, int side,
                    const std::string& title = "");

}  // namespace facespan
