#pragma once

#include <functional>
#include <span>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/media/image.h"
#include "facespan/media/tags.h"

namespace facespan {

// A photo, video or folder on the disk, or a photo in memory.
struct Input {
  // NOLINTBEGIN(google-explicit-constructor): a list of paths is a list of inputs.
  Input(Path file) : path(std::move(file)) {}
  Input(const char* file) : path(file) {}
  Input(Image photo, Path name = {}) : path(std::move(name)), pixels(std::move(photo)) {}
  // NOLINTEND(google-explicit-constructor)

  bool is_in_memory() const { return !pixels.empty(); }

  // Throws PhotoError if the file cannot be read.
  Image read() const;  // With a note if it has further pages or frames.
  TaggedImage read_tagged() const;

  // For messages: its path or name, or else "image 3" at that position.
  Path name(std::ptrdiff_t position) const;

  Path path;  // Of a photo in memory, only what results call it.
  Image pixels;
  Tags tags;  // Of a photo in memory.
};

using Inputs = std::vector<Input>;

// Hears of each input that a long task passes over, as soon as that is known.
using OnSkip = std::function<void(const Skipped&)>;

}  // namespace facespan
