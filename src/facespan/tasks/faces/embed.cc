#include "facespan/core/advice.h"
#include "facespan/face/detect/aligned_crops.h"
#include "facespan/gallery/contents.h"
#include "facespan/tasks/faces/embedded.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

class Embedding : public FaceTask {
 public:
  Embedding(Engine& engine, const FaceAnalyser& analyser, const EmbedOptions& options)
      : engine_(engine), analyser_(analyser), options_(options) {}

  std::string title() const override { return "Describing faces"; }

  std::vector<FaceResult> of_photo(const Input& /*file*/, const TaggedImage& photo) const override {
    const PhotoFaces found =
        options_.boxes ? analyser_.read(photo, *options_.boxes) : analyser_.read(photo);
    std::vector<FaceResult> faces = results_of(found.faces);
    for (Index i = 0; i < std::ssize(faces); ++i) faces[i].embedding = found.embeddings.row(i);
    return faces;
  }

  void describe_file(const Image& photo, FileResult& result) const override {
    result.encoder = encoder_tag(analyser_.encoder().identity());
    if (!photo.empty() && !result.faces.empty())
      result.source = {fingerprint_of(photo), photo.size()};
  }

  FollowOptions begin_video(const Input& /*file*/) override {
    return {Recognition(analyser_.encoder(), *engine_.calibration())};
  }
  void describe(const Track& track, FaceResult& result) override {
    result.embedding = track.embedding();
  }

 private:
  Engine& engine_;
  const FaceAnalyser& analyser_;
  const EmbedOptions& options_;
};

}  // namespace

BatchResult Recognizer::embed(const Inputs& inputs, const EmbedOptions& options,
                              const BatchObserver& observer) {
  FaceBatch batch(inputs, {});
  if (options.boxes || options.aligned) {
    refuse_given({{"aligned", options.aligned && options.boxes}}, "takes no boxes");
    refuse_given({{"detector", options.aligned && engine_->path().empty() &&
                                   !engine_->options().detector.empty()}},
                 "is not used for aligned crops");
    engine_->options().search.refuse("is for a search, and these faces are given");
    if (std::ranges::any_of(batch.items(), &InputBatch::Item::is_video))
      throw InputError("boxes and aligned crops are for photos, not for videos");
    if (options.boxes && batch.items().size() != 1)
      throw InputError("boxes go with one photo, not with {}", batch.items().size());
  }
  if (!engine_->path().empty()) gallery();
  const FaceAnalyser analyser =
      options.aligned ? FaceAnalyser(std::make_shared<AlignedCrops>(), engine_->encoder())
                      : engine_->analyser();
  Embedding task(*engine_, analyser, options);
  return batch.run(task, analyser.detector(), observer);
}

}  // namespace facespan
