#pragma once

#include <functional>
#include <vector>

#include "facespan/core/files.h"

namespace facespan {

// An output folder that must be new or empty, or hold only what it may replace. What is written
// lies in a hidden folder within it until finish(), so a run that fails or is killed does not stand
// in the way of the next.
class AtomicFolder {
 public:
  // Whether a file, by its path within the folder, is what an earlier run wrote.
  using IsReplaceable = std::function<bool(const Path&)>;

  // Makes the folder if need be. Throws InputError if it holds anything but such files and what a
  // run left that was killed, or another run is writing to it.
  explicit AtomicFolder(const Path& folder, IsReplaceable is_replaceable = {});
  ~AtomicFolder();
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;

  const Path& path() const { return hidden_; }  // Where to write.
  void finish();

 private:
  void claim();
  bool may_replace(const Path& entry) const;
  std::vector<Path> entries_to_replace() const;

  Path folder_;
  Path hidden_;
  IsReplaceable is_replaceable_;
  bool remove_folder_ = false;  // It was made for this output, which is not finished.
  int lock_ = -1;
};

}  // namespace facespan
