#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/image.h"
#include "facespan/media/output_record.h"
#include "facespan/media/outputs.h"
#include "facespan/media/photo_files.h"
#include "facespan/media/tags.h"

namespace facespan {

// A folder of pictures made from a batch of photos. It repeats their subfolders, gives photos of
// one name different names, and never writes over one of them. Threads may share one.
class OutputFolder {
 public:
  // A hidden copy does not take its photo's time, or caches would go on serving an earlier one.
  enum class Holds { kCopies, kHiddenCopies, kParts };

  // `inputs` are the files and folders that the photos were listed from. Throws InputError if the
  // folder cannot be made, or a picture would take a photo's place. No file or subfolder is named
  // with any part of the names in `secrets`.
  OutputFolder(const Path& folder, std::span<const Path> inputs, std::span<const PhotoFile> photos,
               Holds holds, std::span<const std::string> secrets = {});

  // As a JPEG if the photo was compressed with loss or RAW, else as a PNG.
  void write_copy(Index photo, const Image& image, const Credits& credits = {});

  // A video's copy is an MP4, which the caller writes.
  Path copy_path(Index photo) const { return real_path(record_.folder() / items_[photo].place); }

  // "name_1.png" for part 0.
  void write_part(Index photo, Index part, const Image& image, const Credits& credits = {});

  // Once a video's copy, or all the parts of a photo or video, are written.
  void complete(Index photo);

  // Removes what earlier runs made of these photos and this one did not. Returns what they made of
  // photos that have left the input folders or could not be read.
  std::vector<Skipped> finish();

 private:
  struct Item {
    Path place;
    OutputRecord::Origin origin;
    OutputRecord::Original original;
    Digest plain_source = 0;  // As a run with no secrets has it.
    bool is_complete = false;
  };

  Digest job_of(const Path& input) const;
  void write(const Item& item, const Path& place, const Image& image, const Credits& credits);

  Holds holds_;
  std::vector<Item> items_;
  std::set<Digest> whole_folders_;  // Their jobs.
  OutputRecord record_;
};

// As list_photos(), less what facespan made. Of an input that holds nothing else, only what an
// earlier run wrote into one of `outputs` is left out.
PhotoListing list_originals(const Path& input, Media kinds, std::span<const Path> outputs = {});

}  // namespace facespan
