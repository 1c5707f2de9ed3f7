#pragma once

#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/file_list.h"

namespace facespan {

// Keeps a scan from searching a RAW file or a Live Photo's clip whose photo it has searched. Such a
// file waits until the photos are stored, so that it is read after all if its photo cannot be.
class CompanionPairing {
 public:
  // Forgets the pairs below `roots` whose companion is not `listed` any more.
  CompanionPairing(Gallery& gallery, std::span<const Path> roots, const FileList& listed);

  // Takes the files that were paired, and still are as they were, out of `listed`.
  void pass_over_paired(std::vector<FileStamp>& listed);

  void add_new(const FileStamp& file, const ShotFile& shot);  // One that is not stored.

  // One that was searched before its photo came. It is dropped unless a user has touched its faces.
  void add_stored(const FileStamp& file);

  // Records those that have a photo, and gives `take` the new ones that have none.
  void settle(const std::function<void(const FileStamp&)>& take);

  Index paired() const { return paired_; }
  Index dropped() const { return dropped_; }  // Of those, the ones that were stored.

 private:
  void drop_pairs(std::span<const Path> companions);
  void settle_shots(std::span<const FileList::Entry> candidates,
                    const std::function<void(const FileStamp&)>& take);
  bool record(const FileStamp& companion, const Path& photo);

  Gallery& gallery_;
  FileList
      candidates_;  // Grouped by shot. The number is a new one's longest side, or else kStored.
  Index paired_ = 0;
  Index dropped_ = 0;
};

}  // namespace facespan
