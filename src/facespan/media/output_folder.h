#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"
#include "facespan/media/photo_files.h"
#include "facespan/media/tags.h"

namespace facespan {

// A folder of pictures made from a batch of photos. It repeats their subfolders, gives photos of
// one name different names, and never writes over one of them. Threads may share one.
class OutputFolder {
 public:
  enum class Holds { kCopies, kParts };

  // Throws InputError if the folder cannot be made, or a picture would take a photo's place.
  OutputFolder(const Path& folder, std::span<const PhotoFile> photos, Holds holds);

  // As a JPEG if the photo was compressed with loss or RAW, else as a PNG. A video's copy is an
  // MP4.
  void write_copy(Index photo, const Image& image, const Credits& credits = {}) const;

  const Path& copy_path(Index photo) const { return copies_[photo]; }

  // "name_1.png" for part 0.
  void write_part(Index photo, Index part, const Image& image, const Credits& credits = {}) const;

 private:
  std::vector<Path> copies_;
};

// As list_photos(), less what facespan made. Of an input that holds nothing else, only what an
// earlier run wrote into one of `outputs` is left out.
PhotoListing list_originals(const Path& input, Media kinds, std::span<const Path> outputs = {});

}  // namespace facespan
