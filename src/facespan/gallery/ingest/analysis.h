#pragma once

// The heavy part of a scan or an enrolment. It needs no gallery, so any thread or machine may do
// it.

#include "facespan/gallery/contents.h"

namespace facespan {

// All that a gallery keeps of one file.
struct AnalysedFile {
  FileStamp file;
  std::string sha256;
  Content content;
  std::vector<NewFace> faces;
  std::string flaw;  // Of a file that was read only in part.
};

AnalysedFile analyse_pixels(const ReducedPhoto& photo,
                            const FaceAnalyser& analyser);  // With no file.

// These throw PhotoError.
std::string file_hash(const Path& path);
AnalysedFile analyse_photo(const FileStamp& file, const FaceAnalyser& analyser);
AnalysedFile analyse_photo_or_video(const FileStamp& file, const FaceAnalyser& analyser,
                                    const Calibration& calibration);

// Adds its photo or video to the gallery, without file or faces, unless the gallery has it.
MediaId store_content(Gallery& gallery, const AnalysedFile& analysed);

}  // namespace facespan
