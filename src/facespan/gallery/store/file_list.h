#pragma once

#include <memory>

#include "facespan/gallery/contents.h"

namespace facespan {

// A list of files, of any length, in a few megabytes of memory. What does not fit there lies in a
// temporary file that has no name. Its functions throw InputError if that cannot be written.
class FileList {
 public:
  struct Entry {
    FileStamp file;
    std::string group;
    int longest_side = 0;  // These two only if they are known.
    std::string sha256;
  };

  FileList();
  ~FileList();
  FileList(FileList&&) noexcept;

  void add(const Entry& entry);  // Unless its path is listed already.
  bool contains(const Path& path) const;
  Index size() const { return size_; }

  // About `count` entries at a time, by their groups and then in the order in which they came. A
  // group is not divided, unless it is the one with no name.
  void for_each_batch(Index count, const std::function<void(std::span<const Entry>)>& take) const;

 private:
  struct Table;

  std::unique_ptr<Table> table_;
  Index size_ = 0;
};

std::vector<FileStamp> files_of(std::span<const FileList::Entry> entries);

}  // namespace facespan
