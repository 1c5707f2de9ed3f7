#pragma once

#include <map>

#include "facespan/gallery/ingest/library.h"

namespace facespan {

// Tells a folder that was moved into a scan's inputs from one that is only out of reach, as on an
// unplugged disk from which a few photos were copied.
class FolderMoves {
 public:
  // Before the scan stores anything.
  FolderMoves(const Gallery& gallery, std::span<const Path> inputs);

  // This photo, or a later version of it, has turned up in the inputs.
  void note_arrival(MediaId media);

  // The missing or empty folders of which most files have turned up. Half are enough if the inputs
  // are new to the gallery, as a folder's new name is.
  std::set<Path> moved_folders() const;

 private:
  const Gallery& gallery_;
  Library library_;
  bool inputs_are_new_;
  std::map<Path, std::set<MediaId>> arrivals_;  // By the folder that they were in.
};

}  // namespace facespan
