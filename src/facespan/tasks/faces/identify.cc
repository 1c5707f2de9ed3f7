#include "facespan/core/advice.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

class Identifying : public FaceTask {
 public:
  Identifying(Engine& engine, const FaceAnalyser& analyser, Identifier identifier,
              std::vector<std::string> kept)
      : engine_(engine),
        analyser_(analyser),
        identifier_(std::move(identifier)),
        kept_(std::move(kept)) {}

  std::string title() const override { return "Identifying"; }

  std::vector<FaceResult> of_photo(const Image& photo) const override {
    const PhotoFaces found = analyser_.read(photo);
    std::vector<FaceResult> faces;
    for (Identity& identity : identifier_.identify(found)) {
      faces.push_back({.face = found.faces[faces.size()], .identity = std::move(identity)});
    }
    return faces;
  }

  FollowOptions begin_video() override {
    namer_.emplace(identifier_);
    return {Recognition(analyser_.encoder(), *engine_.calibration())};
  }

  void describe(const Track& track, FaceResult& result) override {
    result.identity = namer_->name(track);
  }

  bool stays_bare(const FaceResult& face) const override {
    return std::ranges::count(kept_, face.identity->name) > 0;
  }

 private:
  Engine& engine_;
  const FaceAnalyser& analyser_;
  Identifier identifier_;
  std::vector<std::string> kept_;
  std::optional<AppearanceNamer> namer_;
};

}  // namespace

BatchResult Recognizer::identify(const Inputs& inputs, const IdentifyOptions& options,
                                 const BatchObserver& observer) {
  if (options.blur.empty() != options.keep.empty()) {
    throw InputError("{} and {} go together; to hide everyone, use {}", option_text("blur"),
                     option_text("keep"), task_text("detect " + option_text("blur")));
  }
  const double rate =
      options.false_match_rate.value_or(kUsualNamingRate / (options.blur.empty() ? 1 : 10));
  validate_false_match_rate(rate);
  if (options.top < 0) throw InputError("cannot list the nearest {} people", options.top);

  std::vector<std::string> kept;
  for (const auto open = gallery(); const std::string& name : options.keep)
    kept.push_back(open->person(name).name);
  FaceBatch batch(inputs, {.annotate = options.annotate, .blur = options.blur});
  const FaceAnalyser analyser = engine_->analyser();
  Identifying task(*engine_, analyser, engine_->identifier(rate, options.top), std::move(kept));
  return batch.run(task, analyser.detector(), observer);
}

}  // namespace facespan
