#pragma once

#include "facespan/face/describe/analyser.h"
#include "facespan/media/video.h"
#include "facespan/pipeline/prediction.h"

namespace facespan {

// What an "is it this person?" model makes of one photo or frame.
struct Presence {
  struct Answer {
    Face face;
    float margin = 0;  // The person's score less the others'. Above zero is a yes.
    Prediction prediction;
  };
  std::vector<Answer> faces;

  // Minus infinity with no face.
  float best_margin() const;
  bool present() const { return best_margin() > 0; }
};

// Tries a model that was trained with a positive class on every face. Immutable, so threads may
// share one.
class PresenceReader {
 public:
  // Throws InputError for any other model. With no detector in `options`, it is the model's own.
  PresenceReader(const TrainedModel& trained, const NetworkOptions& options,
                 PredictionOptions ranking = {});

  const std::string& person() const { return trained_.model.classes[1]; }
  [[nodiscard]] Presence read(const Image& photo) const;

  // Reads on all threads, and gives `take` each frame in order, without its image.
  void read(VideoReader& video,
            const std::function<void(const Frame&, const Presence&)>& take) const;

 private:
  TrainedModel trained_;
  PredictionOptions ranking_;
  std::shared_ptr<const Detector> detector_;
};

}  // namespace facespan
