#pragma once

#include "facespan/gallery/ingest/analysis.h"
#include "facespan/gallery/ingest/enroll_gate.h"
#include "facespan/gallery/ingest/filing_plan.h"
#include "facespan/gallery/labels/versions.h"
#include "facespan/gallery/results.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

// The last step of an enrolment. Of each photo it stores only its person's face, never a
// bystander's. A face that a scan has stored gets the name, and is not added again. What a user did
// to an earlier version of a photo comes first.
class FilingWriter {
 public:
  FilingWriter(Gallery& gallery, EncoderIdentity encoder, const Calibration& calibration,
               bool replace_changed, const EnrollGate& gate, Enrollment& report);

  // First: does what needs no photo to be read. `folders` are those of the filings, which must
  // outlive this.
  void begin(std::span<const Filing> filings, const std::set<Path>& folders);

  // For each new photo, with each person's together. Then finish().
  void take(const Filing& filing, AnalysedFile photo);
  void finish();

  Batch& batch() { return batch_; }

 private:
  void store(const Filing& filing, const AnalysedFile& photo, Index face);

  Gallery& gallery_;
  Batch batch_{gallery_};
  EncoderIdentity encoder_;
  const Calibration& calibration_;
  bool replace_changed_;
  const EnrollGate& gate_;
  Enrollment& report_;
  std::span<const Filing> filings_;
  std::optional<VersionIndex> versions_;

  // One person's photos with several faces, which wait until that person's others are stored.
  std::vector<const Filing*> crowded_filings_;
  std::vector<AnalysedFile> crowded_;
};

}  // namespace facespan
