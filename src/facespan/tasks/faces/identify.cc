#include "facespan/core/advice.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/embedded.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/faces/sparing.h"
#include "facespan/tasks/faces/streams.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

std::vector<FaceResult> identified(const Identifier& identifier, const PhotoFaces& found,
                                   const Recalled& recalled) {
  std::vector<Identity> identities = identifier.identify(found, recalled.taken);
  apply_labels(recalled.labels_on(found.faces), identities);
  std::vector<FaceResult> faces = results_of(found.faces);
  for (std::size_t i = 0; i < faces.size(); ++i) faces[i].identity = std::move(identities[i]);
  return faces;
}

BatchResult identify_embedded(const Inputs& inputs, const Identifier& identifier,
                              const Recollection& recollection, const BatchObserver& observer) {
  BatchResult batch;
  parallel_stream(
      std::ssize(inputs),
      [&](Index i) {
        const FileResult& photo = *inputs[i].embedded;
        return identified(identifier, faces_of(photo), recollection.of(photo));
      },
      [&](Index i, std::vector<FaceResult> faces) {
        FileResult file{inputs[i].path, i, std::move(faces)};
        observer.on_file ? observer.on_file(file) : batch.files.push_back(std::move(file));
      });
  return batch;
}

// Those whose names a blurred copy's own must not give away.
std::vector<std::string> hidden_people(const Gallery& gallery, const IdentifyOptions& options) {
  std::vector<std::string> listed = listed_people(gallery, options);
  if (!options.hide.empty()) return listed;
  for (const Masks& file : options.masks.value_or(std::vector<Masks>())) {
    for (const Mask& mask : file.visible) listed.push_back(mask.name.value_or(""));
  }
  const std::set<std::string> shown(listed.begin(), listed.end());
  std::vector<std::string> others;
  for (const Person& person : gallery.people()) {
    if (!shown.contains(person.name)) others.push_back(person.name);
  }
  return others;
}

class Identifying : public FaceTask {
 public:
  Identifying(Engine& engine, const FaceAnalyser& analyser, Identifier identifier,
              std::optional<Sparing> sparing)
      : engine_(engine),
        analyser_(analyser),
        identifier_(std::move(identifier)),
        sparing_(std::move(sparing)),
        recollection_(engine) {}

  std::string title() const override { return "Identifying"; }

  std::vector<FaceResult> of_photo(const Input& file, const TaggedImage& photo) const override {
    const PhotoFaces found = analyser_.read(photo);
    std::vector<FaceResult> faces =
        identified(identifier_, found, recollection_.of(file, photo, found.faces));
    for (Index i = 0; sparing_ && i < std::ssize(faces); ++i)
      faces[i].embedding = found.embeddings.row(i);
    return faces;
  }

  FollowOptions begin_video(const Input& file) override {
    video_ = recollection_.of(file, {});
    same_track_ = MatchRule::for_pairs(*engine_.calibration(), kSameTrackRate);
    namer_.emplace(identifier_, video_.taken);
    return {Recognition(analyser_.encoder(), *engine_.calibration())};
  }

  void describe(const Track& track, FaceResult& result) override {
    result.identity =
        namer_->name(track, video_.labels_on(track.span(), track.embedding(), *same_track_));
    if (sparing_) result.embedding = track.embedding();
  }

  Masks sort_faces(const Input& file, const TaggedImage& photo, std::span<FaceResult> faces,
                   std::vector<Mask> masks) const override {
    Masks sorted = sparing_->sort(photo.empty() ? video_ : recollection_.of(file, photo), faces,
                                  std::move(masks));
    for (FaceResult& face : faces) face.embedding = {};  // They were kept only for this.
    return sorted;
  }

  void describe_file(const Image& /*photo*/, FileResult& file) const override {
    const std::scoped_lock lock(mutex_);
    for (const FaceResult& face : file.faces) {
      if (face.identity->name) named_.insert(*face.identity->name);
    }
    for (const Mask& mask : file.masks ? file.masks->visible : std::vector<Mask>()) {
      if (mask.name) shown_.insert(*mask.name);
    }
  }

  PeopleByOutput people_in(const IdentifyOptions& options) const {
    return {{options.annotate, named_}, {options.blur, shown_}};
  }

 private:
  mutable std::mutex mutex_;
  mutable std::set<std::string> named_;
  mutable std::set<std::string> shown_;
  Engine& engine_;
  const FaceAnalyser& analyser_;
  Identifier identifier_;
  std::optional<Sparing> sparing_;
  Recollection recollection_;

  // Of the video that is being watched.
  Recalled video_;
  std::optional<MatchRule> same_track_;
  std::optional<AppearanceNamer> namer_;
};

}  // namespace

BatchResult Recognizer::identify(const Inputs& inputs, const IdentifyOptions& options,
                                 const BatchObserver& observer) {
  const bool keeps = !options.keep.empty() || options.agreed;
  if (keeps && !options.hide.empty())
    throw InputError("give {} or {}, but not both", option_text(options.agreed ? "agreed" : "keep"),
                     option_text("hide"));
  const bool names_people = keeps || !options.hide.empty();
  if (options.blur.empty() == names_people && !options.masks) {
    throw InputError("{} and {} or {} go together; to hide everyone, use {}", option_text("blur"),
                     option_text("keep"), option_text("hide"),
                     task_text("detect " + option_text("blur")));
  }
  const double rate =
      options.false_match_rate.value_or(kUsualNamingRate / (options.blur.empty() ? 1 : 10));
  validate_false_match_rate(rate);
  if (options.top < 0) throw InputError("cannot list the nearest {} people", options.top);

  // A wrong name is refused before any network is loaded.
  std::vector<std::string> hidden =
      options.blur.empty() ? std::vector<std::string>() : hidden_people(*gallery(), options);
  const DetectOptions copies{.annotate = options.annotate,
                             .blur = options.blur,
                             .solid = options.solid,
                             .sheet = options.sheet,
                             .mute = options.mute,
                             .masks = options.masks};
  if (is_stream(inputs)) {
    refuse_copies(copies, "a stream");
    return watch_stream(*this, inputs.front(), {true, rate, options.top}, observer);
  }
  if (are_embedded(inputs)) {
    refuse_copies(copies, "embedded faces");
    check_embedded(*engine_, inputs);
    return identify_embedded(inputs, engine_->identifier(rate, options.top), Recollection(*engine_),
                             observer);
  }

  FaceBatch batch(inputs, copies, std::move(hidden));
  if (options.masks) return batch.copy_as_listed(observer);
  const FaceAnalyser analyser = engine_->analyser();
  Identifier identifier = engine_->identifier(rate, options.top);
  Identifying task(*engine_, analyser, std::move(identifier),
                   options.blur.empty() ? std::nullopt : std::optional(Sparing(*engine_, options)));
  BatchResult result = batch.run(task, analyser.detector(), observer);
  if (!options.annotate.empty() || !options.blur.empty())
    record_outputs(*gallery(), task.people_in(options));
  return result;
}

}  // namespace facespan
