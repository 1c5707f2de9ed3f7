#pragma once

// A whole scan, on this machine or on many.

#include "facespan/core/workers.h"
#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"
#include "facespan/gallery/results.h"

namespace facespan {

struct ScanJob {
  std::span<const Path> inputs;
  FaceAnalyser analyser;  // Opened with `networks`.
  NetworkOptions networks;
  Calibration calibration;
  bool prune = false;

  // The detector and limits are meant even if they are the defaults. Otherwise the defaults stand
  // for those that each folder was last given.
  bool search_is_given = false;

  // They read the files at the same absolute paths and this process only writes, in the order of a
  // local scan, so the gallery comes out the same.
  Workers* workers = nullptr;

  // Throws InputError if a worker lacks the networks or the files.
  void check_workers() const;

  // Stores every face of the photos and videos below the inputs. Throws InputError if an input is
  // unknown to both the disk and the gallery, or another encoder filled the gallery.
  ScanReport run(Gallery& gallery) const;
};

inline const std::string kScanJob = "scan";

// The worker's side. Throws InputError if its networks are not the client's, or it lacks the files.
TaskRunner open_scan_job(std::string_view setup);

}  // namespace facespan
