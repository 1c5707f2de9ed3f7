#pragma once

#include "facespan/gallery/ingest/analysis.h"
#include "facespan/gallery/ingest/folder_moves.h"
#include "facespan/gallery/ingest/scan_plan.h"
#include "facespan/gallery/interchange/held_names.h"
#include "facespan/gallery/labels/versions.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

// The last step of a scan, which stores what the others found and counts it in the `report`. What
// its batch() has committed, the next scan finds unchanged. For one thread at a time.
class ScanWriter {
 public:
  ScanWriter(Gallery& gallery, const ScanListing& listing, FolderSearches& searches,
             EncoderIdentity encoder, const Calibration& calibration, bool prune,
             ScanReport& report);

  // First: does what needs no file to be read. A moved file whose content has left the gallery
  // since the plan was made joins those to read.
  void begin(ScanPlan& plan);

  // For each file that is read, one or the other, in any order.
  void take(AnalysedFile scanned);
  void skip(const Skipped& skipped) { report_.skipped.push_back(skipped); }

  Batch& batch() { return batch_; }

  // Last, as any file that is read may be what a deleted one became: drops the deleted files.
  void finish();

 private:
  void link_moved(std::span<const FileList::Entry> moved, ScanPlan& plan);
  void store(const AnalysedFile& scanned);
  void link(const FileStamp& file, const std::string& sha256, MediaId media);
  std::vector<Path> deleted_files(std::set<Path> roots);
  void drop_deleted_files();
  void attach_to_later_versions();

  Gallery& gallery_;
  Batch batch_{gallery_};
  const ScanListing& listing_;
  FolderSearches& searches_;
  EncoderIdentity encoder_;
  const Calibration& calibration_;
  ScanReport& report_;
  std::optional<FolderMoves> pruning_;
  std::optional<VersionIndex> versions_;
  std::map<MediaId, Path> replaced_;  // Held by a file that now holds something else, or is gone.
  NameReader names_;
};

}  // namespace facespan
