#pragma once

#include "facespan/data/box_file.h"
#include "facespan/face/detect/detector.h"

namespace facespan {

// Counts of a detector's boxes against the true ones. The most confident box over a face takes it,
// and any other there is false.
class DetectionScore {
 public:
  // The intersection over union from which a box has found a face. It is below the 0.5 of PASCAL
  // VOC because sets and detectors disagree on how much of a head a face's box takes in.
  static constexpr double kLeastOverlap = 0.25;

  explicit DetectionScore(double least_overlap = kLeastOverlap);

  void add(const BoxedPhoto& truth, std::vector<Face> found);

  double precision() const;  // Zero with no box.
  double recall() const;
  // The area under the best precision at each recall or above, as PASCAL VOC has it from 2010.
  double average_precision() const;

  Index photos = 0;
  Index faces = 0;
  Index found_faces = 0;
  Index false_boxes = 0;
  std::vector<Skipped> skipped;

 private:
  double least_overlap_;
  std::vector<std::pair<float, bool>> verdicts_;  // Each box's confidence, and whether it is right.
};

// The faces of a photo that cannot be read count as missed.
DetectionScore evaluate_detector(const Detector& detector, std::span<const BoxedPhoto> photos,
                                 double least_overlap = DetectionScore::kLeastOverlap);

}  // namespace facespan
