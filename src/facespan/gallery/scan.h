#pragma once

#include <chrono>

#include "facespan/face/match_rule.h"
#include "facespan/gallery/contents.h"

namespace facespan {

// All that a gallery keeps of one file.
struct ScannedFile {
  FileStamp file;
  std::string sha256;
  Content content;
  std::vector<NewFace> faces;
  std::string flaw;  // Of a video that could be read only in part.
};

// The heavy part of a scan. It needs no gallery, so any thread or machine may do it. `file` is one
// of Scan::pending(). Throws PhotoError.
ScannedFile read_for_scan(const FileStamp& file, const FaceReader& reader,
                          const Calibration& calibration);

struct ScanOptions {
  // Also drops the files of folders that are missing or empty, which may be merely unplugged.
  bool prune = false;
};

struct ScanReport {
  Index files = 0;  // The photos and videos that were listed.
  Index unchanged = 0;
  Index moved = 0;  // Known by their content: moved, renamed, copied or touched.
  Index read = 0;
  Index faces = 0;         // Added.
  Index removed = 0;       // Deleted since an earlier scan.
  Index out_of_reach = 0;  // Of missing or empty folders; kept.
  std::vector<Skipped> skipped;
  std::vector<Skipped> incomplete;  // Videos of which a part was read.
};

// The one writer of a scan. It commits what it takes every second or so, and what is committed is
// not pending in the next scan. For one thread at a time.
class Scan {
 public:
  // Lists the inputs and settles every file that need not be decoded. Throws InputError if an
  // input is unknown to both the disk and the gallery, or another encoder filled the gallery.
  Scan(Gallery& gallery, std::span<const Path> inputs, EncoderIdentity encoder,
       const Calibration& calibration, const ScanOptions& options = {});

  const std::vector<FileStamp>& pending() const { return pending_; }

  // For each pending file, one or the other, in any order.
  void take(ScannedFile scanned);
  void skip(const Skipped& skipped) { report_.skipped.push_back(skipped); }

  void commit();

  // Commits, and drops the files that were deleted. Only once every pending file is taken or
  // skipped, as one of them may be what a deleted file became.
  ScanReport finish();

 private:
  void sort_out(std::vector<FileStamp> files);
  void store(const ScannedFile& scanned);

  Gallery& gallery_;
  EncoderIdentity encoder_;
  MatchRule same_person_;
  ScanOptions options_;
  std::vector<Path> unlisted_;     // Known from below the inputs, but not found there now.
  std::vector<MediaId> replaced_;  // Held by a file that now holds something else, or is gone.
  std::vector<FileStamp> pending_;
  std::vector<ScannedFile> taken_;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
  ScanReport report_;
};

// Stores every face of the photos and videos below `inputs`, on all threads of this machine.
ScanReport scan(Gallery& gallery, std::span<const Path> inputs, const FaceReader& reader,
                const ScanOptions& options = {});

}  // namespace facespan
