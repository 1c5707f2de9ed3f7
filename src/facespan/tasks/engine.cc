#include "facespan/tasks/engine.h"

#include <sys/stat.h>

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/gallery/search/label_checks.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

std::uint64_t inode_of(const Path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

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

Engine::Warm& Engine::warm(const Gallery& open) {
  if (const std::uint64_t file = inode_of(path_);
      !in_memory_ && (!watcher_ || file != watched_file_)) {
    watcher_.emplace(path_);
    watched_file_ = file;
    warm_ = {};
  }
  const std::int64_t revision = (in_memory_ ? open : *watcher_).revision();
  if (revision != warm_.revision) warm_ = {revision};
  return warm_;
}

std::shared_ptr<const Calibration> Engine::calibration() {
  const std::shared_ptr<Gallery> open = has_gallery() ? gallery() : nullptr;
  const std::scoped_lock lock(warm_mutex_);  // Also so that threads do not each calibrate.
  if (!open) return std::make_shared<Calibration>(calibration_of(analyser()));

  std::shared_ptr<const Calibration>& known = warm(*open).calibration;
  if (known) return known;
  std::optional<EncoderIdentity> encoder = open->encoder();
  const std::string named = options_.encoder_name();
  if (!encoder || (!named.empty() && named != encoder->name))
    encoder = analyser().encoder().identity();
  std::optional<Calibration> calibration = stored_calibration(*open, *encoder);
  try {
    if (!calibration || is_outdated(*calibration)) {
      calibration = calibration_of(analyser());
      adopt_calibration(*open, *encoder, *calibration);
    }
  } catch (const InputError&) {
    if (!calibration) throw;  // Else that one serves, for work that needs no networks.
  }
  known = std::make_shared<Calibration>(std::move(*calibration));
  return known;
}

std::shared_ptr<const EnrolledPeople> Engine::people() {
  const bool is_there = has_gallery();
  const std::shared_ptr<Gallery> open = gallery();
  if (!is_there) return std::make_shared<EnrolledPeople>();
  const std::scoped_lock lock(warm_mutex_);
  std::shared_ptr<const EnrolledPeople>& known = warm(*open).people;
  if (!known) known = index_.current(*open);
  return known;
}

std::shared_ptr<Gallery> Engine::filled_gallery() {
  std::shared_ptr<Gallery> open = gallery();
  if (open->encoder() || empty_ == EmptyGallery::kAllowed) return open;
  throw InputError("{} has no faces in it; add some with {}", open->path(), task_text("scan"));
}

template <class Result, class Work>
Result Engine::keeping(Kept<Result>& kept, Work work) {
  const std::shared_ptr<Gallery> open = gallery();
  const std::scoped_lock lock(kept.mutex);
  if (people()->names.empty()) return {};
  const std::shared_ptr<const Calibration> now = calibration();
  if (kept.calibration.lock() != now) {
    kept.result = work(GallerySearch{*open, *people(), *now});
    kept.calibration = now;
  }
  return kept.result;
}

std::vector<Person> Engine::questions() {
  return keeping(asked_, [&](const GallerySearch& search) { return questions_.update(search); });
}

LabelChecks Engine::label_checks() {
  return keeping(checks_, [](const GallerySearch& search) { return check_labels(search); });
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
