#pragma once

#include <map>

#include "facespan/body/clip.h"

namespace facespan {

// The keypoints of one action or throw, as a file has them.
struct Recording {
  std::string name;  // "line 12"; empty if it is all that the file holds.
  int line = 0;      // Of a table, its first.
  Clip clip;
  std::map<std::string, std::string> facts;  // What a JSON file says of it, such as its "result".
};

bool has_keypoint_extension(const Path& path);

// Whether it is such a file, going by its name and how it starts.
bool holds_keypoints(const Path& path);

// Reads a trial in the JSON of SPL Open Data, or a CSV of named keypoints, as docs/file-formats.md
// describes them. Throws PhotoError with the cause if it cannot.
std::vector<Recording> read_keypoints(const Path& path);

// For this module's sources. They throw InputError.
Recording read_spl_trial(const Path& path);
std::vector<Recording> read_keypoint_csv(const Path& path);
bool has_keypoint_columns(const Path& path);

}  // namespace facespan
