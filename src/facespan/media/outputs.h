#pragma once

#include <set>
#include <span>

#include "facespan/core/files.h"

namespace facespan {

// The files and folders that a task reads, and that none of its outputs may replace.
class ProtectedInputs {
 public:
  explicit ProtectedInputs(std::span<const Path> inputs);  // Empty paths are passed over.

  // Each by its own name and, if it is a link, also by its target's.
  const std::set<Path>& paths() const { return paths_; }
  bool contain(const Path& path) const;

  // Throws InputError if the file is one of them, is a folder or cannot be written; or if it is a
  // picture inside one of the folders, where it would later be read as a sample.
  void check(const Path& output) const;

 private:
  std::set<Path> paths_;
};

// Absolute, with every link resolved.
Path real_path(const Path& path);

}  // namespace facespan
