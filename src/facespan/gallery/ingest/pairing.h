#pragma once

#include "facespan/gallery/store/companions.h"

namespace facespan {

// Keeps a scan from searching a RAW file or a Live Photo's clip whose photo it has searched. Such a
// file waits until the photos are stored, so that it is read after all if its photo cannot be.
class CompanionPairing {
 public:
  // Takes the files that were paired, and still are as they were, out of `listed`.
  CompanionPairing(Gallery& gallery, std::span<const Path> roots, std::vector<FileStamp>& listed);

  void add_new(const FileStamp& file, const ShotFile& shot);  // One that is not stored.

  // One that was searched before its photo came. It is dropped unless a user has touched its faces.
  void add_stored(const FileStamp& file);

  // Records those that have a photo, and returns the new ones that have none.
  std::vector<FileStamp> settle();

  Index paired() const { return paired_; }
  Index dropped() const { return dropped_; }  // Of those, the ones that were stored.

 private:
  struct Candidate {
    FileStamp file;
    ShotFile shot;
    bool is_stored = false;
    bool is_paired = false;
  };

  void record(Candidate& candidate, const Path& photo);

  Gallery& gallery_;
  std::vector<Candidate> candidates_;
  Index paired_ = 0;
  Index dropped_ = 0;
};

}  // namespace facespan
