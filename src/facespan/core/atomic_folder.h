#pragma once

#include "facespan/core/files.h"

namespace facespan {

// An output folder that must be new or empty. What is written lies in a hidden folder within it
// until finish(), so a run that fails or is killed does not stand in the way of the next.
class AtomicFolder {
 public:
  // Makes the folder if need be. Throws InputError if it holds anything but what a run left that
  // was killed, or another run is writing to it.
  explicit AtomicFolder(const Path& folder);
  ~AtomicFolder();
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;

  const Path& path() const { return hidden_; }  // Where to write.
  void finish();

 private:
  void claim();

  Path folder_;
  Path hidden_;
  bool remove_folder_ = false;  // It was made for this output, which is not finished.
  int lock_ = -1;
};

}  // namespace facespan
