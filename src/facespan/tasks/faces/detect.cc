#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/faces/streams.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

class Detecting : public FaceTask {
 public:
  explicit Detecting(const Detector& detector) : detector_(detector) {}

  std::string title() const override { return "Finding faces"; }
  std::vector<FaceResult> of_photo(const Input& /*file*/, const TaggedImage& photo) const override {
    return results_of(detector_.find(photo));
  }

 private:
  const Detector& detector_;
};

}  // namespace

BatchResult Recognizer::detect(const Inputs& inputs, const DetectOptions& options,
                               const BatchObserver& observer) {
  if (is_stream(inputs)) {
    refuse_copies(options, "a stream");
    return watch_stream(*this, inputs.front(), {}, observer);
  }
  FaceBatch batch(inputs, options);
  if (options.masks) return batch.copy_as_listed(observer);
  const std::shared_ptr<const Detector> detector = engine_->detector();
  Detecting task(*detector);
  return batch.run(task, *detector, observer);
}

}  // namespace facespan
