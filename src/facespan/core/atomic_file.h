#pragma once

#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

// A file in the making, which appears whole, at finish(), or not at all. Where the file system
// allows, it has no name until then, so not even a kill leaves part of it behind. Its functions
// throw InputError with the file's name and the cause.
class AtomicFile {
 public:
  enum class Readers { kAsUsual, kOwnerOnly };

  // Makes the folder if need be. A link is followed, and a file that is replaced keeps its mode.
  explicit AtomicFile(const Path& file, Readers readers = Readers::kAsUsual);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  Path path() const;  // For a library that opens the file itself.
  void finish();

 private:
  void require(bool succeeded) const;

  Path file_;
  Path target_;  // With its links resolved.
  Path hidden_;  // Its name just before it takes the target's.
  int descriptor_ = -1;
};

// Throws InputError if no file could be written there. It is for before long work, and leaves
// nothing behind.
void require_writable(const Path& file);

// Whether one of the `marks` is near the file's start or its end. That tells what facespan wrote,
// and may write again, from a user's own file of that name.
bool has_any_mark(const Path& file, std::initializer_list<std::string_view> marks);
inline bool has_mark(const Path& file, std::string_view mark) { return has_any_mark(file, {mark}); }

// Throws InputError unless the file is absent, empty or has the mark.
void require_replaceable(const Path& file, std::string_view mark);

}  // namespace facespan
