#pragma once

// What a scan or an enrolment is to do with each of its files. Planning changes nothing.

#include "facespan/gallery/store/files.h"

namespace facespan {

struct PlannedFile {
  enum class Step {
    kKeep,  // The gallery has all that is needed of it.
    kLink,  // The same, but of another file with its bytes: it was moved, copied or touched.
    kRead,
  };

  FileStamp stamp;
  std::string sha256;  // Empty if it was not worth hashing, or could not be read.
  Step step = Step::kRead;
  MediaId media = 0;  // What it holds, unless it is to be read.

  // `is_analysed` says of a file of the gallery whether the job has all it needs of that.
  void choose_step(const Gallery& gallery, const FileTest& is_analysed);
};

// Only a file of a size that the gallery has can be a known one.
enum class Hashing { kKnownSizes, kAll };

// With their hashes. No file is read that the gallery has with the same size and time.
std::vector<PlannedFile> hash_files(const Gallery& gallery, std::span<const FileStamp> files,
                                    Hashing hashing);

}  // namespace facespan
