#pragma once

#include <chrono>
#include <set>

#include "facespan/core/progress.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/ingest/folder_moves.h"
#include "facespan/gallery/ingest/folder_searches.h"
#include "facespan/gallery/ingest/pairing.h"
#include "facespan/gallery/ingest/versions.h"
#include "facespan/gallery/results.h"
#include "facespan/gallery/store/file_list.h"
#include "facespan/gallery/store/files.h"
#include "facespan/media/photo_files.h"

namespace facespan {

// All that a gallery keeps of one file.
struct ScannedFile {
  FileStamp file;
  std::string sha256;
  Content content;
  std::vector<NewFace> faces;
  std::string flaw;  // Of a file that was read only in part.
};

// The heavy part of a scan. It needs no gallery, so any thread or machine may do it. `file` is one
// of Scan::pending(). Throws PhotoError.
ScannedFile read_for_scan(const FileStamp& file, const FaceAnalyser& analyser,
                          const Calibration& calibration);

// The one writer of a scan. It commits what it takes every second or so, and what is committed is
// not pending in the next scan. Its memory does not grow with the number of files. For one thread
// at a time.
class Scan {
 public:
  // Lists the inputs and settles every file that need not be decoded. `search`, if given, is the
  // search_text() that the inputs have from now on. Throws InputError if an input is unknown to
  // both the disk and the gallery, or another encoder filled the gallery.
  Scan(Gallery& gallery, std::span<const Path> inputs, EncoderIdentity encoder,
       Calibration calibration, const std::optional<std::string>& search = {}, bool prune = false);

  // By the search_text() that they are to be read with.
  const std::map<std::string, FileList>& pending() const { return pending_; }

  // For each pending file, one or the other, in any order.
  void take(ScannedFile scanned);
  void skip(const Skipped& skipped) { report_.skipped.push_back(skipped); }

  void commit();  // Also once the work is stopped.

  // Once the pending files are in. Pending then are the RAW files and clips that belong to none.
  void pair_companions();

  // Commits, and drops the files that were deleted. Only once every pending file is taken or
  // skipped, as one of them may be what a deleted file became.
  ScanReport finish();

 private:
  SearchedFiles searched_as(const Path& file) const;
  void list(const Path& input, const Library& library);
  void sort_out(std::span<const FileList::Entry> entries, FileList& fresh);
  std::vector<FileStamp> unknown_among(std::vector<FileStamp> files);
  void put_off(std::span<const FileList::Entry> entries, Progress& progress);
  void store(const ScannedFile& scanned);
  void link(const FileStamp& file, const std::string& sha256, MediaId media);
  std::vector<Path> deleted_files(std::set<Path> roots);
  void drop_deleted_files();
  void attach_to_later_versions();

  Gallery& gallery_;
  EncoderIdentity encoder_;
  Calibration calibration_;
  FolderSearches searches_;
  bool prune_;
  bool search_is_given_;
  std::optional<VersionIndex> versions_;
  std::optional<CompanionPairing> pairing_;
  std::vector<Path> roots_;
  FileList listed_;                   // The number is 1 if the input holds only what facespan made.
  std::optional<FolderMoves> moves_;  // If it prunes.
  std::map<MediaId, Path> replaced_;  // Held by a file that now holds something else, or is gone.
  std::map<std::string, FileList> pending_;
  std::vector<ScannedFile> taken_;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
  ScanReport report_;
};

}  // namespace facespan
