#pragma once

// Knowing a photo again after it was saved anew, resized, turned, mirrored, cropped or retouched.

#include <optional>
#include <span>
#include <string>

#include "facespan/media/image.h"

namespace facespan {

// Where the points of one version of a photo lie in another.
struct Placement {
  cv::Matx23f matrix = cv::Matx23f::eye();

  cv::Point2f operator()(cv::Point2f point) const;
  Box operator()(const Box& box) const;  // It stays upright and keeps its size under a tilt.
  bool mirrors() const;
};

// A small grey copy of a photo: all that is needed to hash it, or to test it against a hash.
struct Thumbnail {
  cv::Size size;  // Of the photo.
  Image gray;

  static constexpr int kSide = 128;
  static Thumbnail of(const Image& photo);
};

// For each cell of a coarse grid, whether the next cell across and the next one down are darker,
// brighter or about the same. It has no levels and no colours, and a face spans at most eight
// cells, so nobody can be seen in it.
class PerceptualHash {
 public:
  // `largest_face` is a side in the photo's pixels.
  PerceptualHash(const Thumbnail& photo, float largest_face);

  // From bytes() of a photo of this size. Damaged ones give a hash that matches nothing.
  PerceptualHash(std::string bytes, cv::Size size);

  const std::string& bytes() const { return bytes_; }

  // Whether `other`, as far as it reaches, shows the hashed photo so placed. With a `part` of the
  // hashed photo, only that counts.
  bool agrees(const Thumbnail& other, const Placement& placement,
              const std::optional<Box>& part = {}) const;

  // The same for a photo of which there is only a hash, and which is this one whole. It must have
  // the same grid.
  bool agrees(const PerceptualHash& other, const Placement& placement,
              const std::optional<Box>& part = {}) const;

  // Where the hashed photo lies in `other` if that is a part of it, or it straightened. The search
  // starts from each of the `boxes` of the one being each of the `other_boxes`.
  std::optional<Placement> find_crop(const Thumbnail& other, std::span<const Box> boxes,
                                     std::span<const Box> other_boxes) const;

 private:
  struct Agreement;

  cv::Size grid() const { return {bytes_[0], bytes_[1]}; }
  int step(cv::Point cell,
           cv::Point next) const;  // 1 if that neighbour is brighter, -1 if darker, or else 0.

  Agreement agreement(const cv::Mat& sums, cv::Size other, const Placement& placement,
                      const Box& part) const;

  std::string bytes_;  // The grid's columns and rows, and then a byte for each cell.
  cv::Size size_;
};

// Whether the bytes() of two hashes differ no more than two decodings of a photo make them. Nothing
// unless both have the same grid.
std::optional<bool> nearly_equal_hashes(std::string_view a, std::string_view b);

// The ways in which a whole photo of one size can be one of the other: turned, mirrored or resized.
std::vector<Placement> whole_placements(cv::Size from, cv::Size to);

}  // namespace facespan
