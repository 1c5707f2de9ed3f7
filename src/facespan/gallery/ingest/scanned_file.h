#pragma once

// The heavy part of a scan. It needs no gallery, so any thread or machine may do it.

#include "facespan/core/json.h"
#include "facespan/gallery/contents.h"

namespace facespan {

// All that a gallery keeps of one file.
struct ScannedFile {
  FileStamp file;
  std::string sha256;
  Content content;
  std::vector<NewFace> faces;
  std::string flaw;  // Of a file that was read only in part.
};

// Both throw PhotoError.
std::string file_hash(const Path& path);
ScannedFile read_for_scan(const FileStamp& file, const FaceAnalyser& analyser,
                          const Calibration& calibration);

// As a worker sends it: all but its `file`.
Json message_of(const ScannedFile& scanned);
ScannedFile scanned_from(const Json& message, const FileStamp& file);

}  // namespace facespan
