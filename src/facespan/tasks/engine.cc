#include "facespan/tasks/engine.h"

#include <sys/stat.h>

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/networks.h"

namespace facespan {

Engine::Engine(Path gallery, NetworkOptions options, EmptyGallery empty)
    : path_(std::move(gallery)), options_(std::move(options)), empty_(empty) {
  if (path_ == kInMemory) in_memory_.emplace(path_);
}

bool Engine::has_gallery() const { return in_memory_ || std::filesystem::exists(path_); }

// Each call has a connection of its own, so that a long one holds up no other.
std::shared_ptr<Gallery> Engine::gallery() {
  if (path_.empty()) throw InputError("this takes a gallery, and none was given");
  if (empty_ == EmptyGallery::kAllowed && !has_gallery())
    return std::make_shared<Gallery>(Gallery::empty_at(path_));
  if (!in_memory_) return std::make_shared<Gallery>(path_);
  return {std::make_shared<std::scoped_lock<std::recursive_mutex>>(memory_mutex_), &*in_memory_};
}

std::shared_ptr<Gallery> Engine::gallery_made_if_missing() {
  if (path_.empty() || in_memory_) return gallery();
  return std::make_shared<Gallery>(Gallery::open_or_create(path_));
}

std::shared_ptr<Gallery> Engine::gallery_to_enroll_in(const EnrollOptions& options) {
  return options.dry_run && !path_.empty() && !has_gallery()
             ? std::make_shared<Gallery>(Gallery::empty_at(path_))
             : gallery_made_if_missing();
}

FaceAnalyser Engine::analyser() {
  const std::shared_ptr<Gallery> open = has_gallery() ? gallery() : nullptr;
  const std::optional<EncoderIdentity> own = open ? open->encoder() : std::nullopt;
  const std::scoped_lock lock(networks_mutex_);
  if (analyser_ && (!own || own->fingerprint == analyser_->encoder().identity().fingerprint))
    return *analyser_;
  NetworkOptions options = options_;
  if (own && options.encoder_name().empty()) {
    note("Using the encoder that filled {}: {}", path_, own->name);
    options.encoder = own->name;
  }
  analyser_ = open_analyser(options, [&](const Encoder& chosen) {
    if (open) open->check_encoder(chosen.identity());
  });
  return *analyser_;
}

std::shared_ptr<const Detector> Engine::detector() {
  if (!path_.empty()) {
    const auto both = std::make_shared<FaceAnalyser>(analyser());
    return {both, &both->detector()};
  }
  const std::scoped_lock lock(networks_mutex_);
  if (!detector_) detector_ = open_detector(options_);
  return detector_;
}

std::shared_ptr<const Encoder> Engine::encoder() {
  if (!path_.empty()) {
    const auto both = std::make_shared<FaceAnalyser>(analyser());
    return {both, &both->encoder()};
  }
  const std::scoped_lock lock(networks_mutex_);
  if (!encoder_) encoder_ = open_encoder(options_);
  return encoder_;
}

Index Engine::embedding_length() {
  const FaceAnalyser both = analyser();
  const std::string fingerprint = both.encoder().identity().fingerprint;
  const std::scoped_lock lock(networks_mutex_);
  if (length_.first != fingerprint) {
    const Image blank(kCropSide, kCropSide, CV_8UC3, cv::Scalar::all(128));
    length_ = {fingerprint, both.encoder().embed(blank, face_of_crop(blank.size())).size()};
  }
  return length_.second;
}

std::shared_ptr<GallerySnapshot> Engine::snapshot() {
  const std::scoped_lock lock(snapshot_mutex_);
  Revision now;
  if (struct stat file{}; !in_memory_) {
    stat(path_.c_str(), &file);  // If it is gone, opening it says so.
    now = {file.st_ino, file.st_ctim.tv_sec * 1'000'000'000 + file.st_ctim.tv_nsec};
    if (!watcher_ || !snapshot_ || now.inode != snapshot_->revision.inode) watcher_.emplace(path_);
  }
  now.commits = (in_memory_ ? *in_memory_ : *watcher_).revision();
  if (!snapshot_ || snapshot_->revision != now) snapshot_ = std::make_shared<GallerySnapshot>(now);
  return snapshot_;
}

// The gallery is opened after its revision is taken, so a part is never older than its snapshot.
template <class Part, class Make>
std::shared_ptr<const Part> Engine::cached(Lazy<Part> GallerySnapshot::* part, Make make) {
  std::unique_lock memory(memory_mutex_, std::defer_lock);
  if (in_memory_) memory.lock();
  const std::shared_ptr<GallerySnapshot> now = snapshot();
  return (*now.*part).get([&] { return make(*gallery()); });
}

std::shared_ptr<const Calibration> Engine::calibration() {
  const auto calibrate = [&] {
    const std::scoped_lock lock(calibrating_mutex_);
    return calibration_of(analyser());
  };
  if (!has_gallery()) return std::make_shared<Calibration>(calibrate());
  return cached(&GallerySnapshot::calibration, [&](Gallery& open) {
    std::optional<EncoderIdentity> encoder = open.encoder();
    const std::string named = options_.encoder_name();
    if (!encoder || (!named.empty() && named != encoder->name))
      encoder = analyser().encoder().identity();
    std::optional<Calibration> calibration = stored_calibration(open, *encoder);
    try {
      if (!calibration || is_outdated(*calibration)) {
        calibration = calibrate();
        adopt_calibration(open, *encoder, *calibration);
      }
    } catch (const InputError&) {
      if (!calibration) throw;  // Else that one serves, for work that needs no networks.
    }
    return std::make_shared<Calibration>(std::move(*calibration));
  });
}

PeopleIndex Engine::people_index() {
  if (!has_gallery()) {
    PeopleIndex index;
    index.current(*gallery());
    return index;
  }
  return *cached(&GallerySnapshot::people, [&](const Gallery& open) {
    const std::scoped_lock lock(index_mutex_);
    index_.current(open);
    return std::make_shared<PeopleIndex>(index_);
  });
}

std::shared_ptr<const EnrolledPeople> Engine::people() { return people_index().last(); }

std::shared_ptr<Gallery> Engine::filled_gallery() {
  std::shared_ptr<Gallery> open = gallery();
  if (open->encoder() || empty_ == EmptyGallery::kAllowed) return open;
  throw InputError("{} has no faces in it; add some with {}", open->path(), task_text("scan"));
}

std::vector<Person> Engine::questions() {
  if (people()->names.empty()) return {};
  return *cached(&GallerySnapshot::questions, [&](const Gallery&) {
    const std::scoped_lock lock(questions_mutex_);
    return std::make_shared<std::vector<Person>>(
        searching([&](const GallerySearch& search) { return questions_.update(search); }));
  });
}

LabelChecks Engine::label_checks() {
  if (people()->names.empty()) return {};
  return *cached(&GallerySnapshot::checks, [&](const Gallery&) {
    const std::scoped_lock lock(checks_mutex_);
    return std::make_shared<LabelChecks>(
        searching([&](const GallerySearch& search) { return checks_.update(search); }));
  });
}

Identifier Engine::identifier(double rate, int top) {
  const std::shared_ptr<Gallery> open = gallery();
  const std::shared_ptr<const Calibration> strangers = calibration();
  const std::shared_ptr<const EnrolledPeople> known = people();
  if (!known->names.empty() || empty_ == EmptyGallery::kAllowed)
    return {known, *strangers, rate, top};
  if (open->people().empty())
    throw InputError("the gallery has nobody in it; add people with {}", task_text("enroll"));
  throw InputError("the gallery has no face that is clear enough to compare; enrol better photos");
}

std::shared_ptr<const ExpressionReader> Engine::expression_reader(const Path& model) {
  if (!model.empty()) return std::make_shared<ExpressionReader>(load_model(model).model);
  const std::scoped_lock lock(networks_mutex_);
  if (!expressions_)
    expressions_ = std::make_shared<ExpressionReader>(load_model(shipped_expression_model()).model);
  return expressions_;
}

}  // namespace facespan
