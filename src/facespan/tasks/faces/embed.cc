#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

class Embedding : public FaceTask {
 public:
  Embedding(Engine& engine, const FaceAnalyser& analyser) : engine_(engine), analyser_(analyser) {}

  std::string title() const override { return "Describing faces"; }

  std::vector<FaceResult> of_photo(const Image& photo) const override {
    const PhotoFaces found = analyser_.read(photo);
    std::vector<FaceResult> faces = results_of(found.faces);
    for (Index i = 0; i < std::ssize(faces); ++i) faces[i].embedding = found.embeddings.row(i);
    return faces;
  }

  FollowOptions begin_video() override {
    return {Recognition(analyser_.encoder(), *engine_.calibration())};
  }
  void describe(const Track& track, FaceResult& result) override {
    result.embedding = track.embedding();
  }

 private:
  Engine& engine_;
  const FaceAnalyser& analyser_;
};

}  // namespace

BatchResult Recognizer::embed(const Inputs& inputs, const BatchObserver& observer) {
  FaceBatch batch(inputs, {});
  const FaceAnalyser analyser = engine_->analyser();
  Embedding task(*engine_, analyser);
  return batch.run(task, analyser.detector(), observer);
}

}  // namespace facespan
