#pragma once

#include <fstream>
#include <string>

#include "facespan/core/files.h"

namespace facespan {

// The start of a file that is arriving: in memory, and as far as it can be written also on disk,
// where it outlasts a kill. Processes may share the path, as each writes the same bytes to the same
// places and reads it only at the start.
class PartialFile {
 public:
  // Starts with what is at `path`, unless that is more than `whole_size` bytes.
  PartialFile(Path path, std::int64_t whole_size);

  std::int64_t size() const { return std::ssize(bytes_); }
  void append(std::string_view bytes);
  void rewind() { bytes_.clear(); }

  // The bytes. Removes the file.
  std::string take();

 private:
  Path path_;
  std::string bytes_;
  std::fstream file_;
};

}  // namespace facespan
