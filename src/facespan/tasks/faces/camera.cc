#include "facespan/tasks/camera.h"

#include "facespan/core/address.h"
#include "facespan/core/advice.h"
#include "facespan/core/pause.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/gallery/visits/visitors.h"
#include "facespan/media/small_jpeg.h"
#include "facespan/tasks/engine.h"

namespace facespan {
namespace {

std::chrono::milliseconds milliseconds_in(double seconds) {
  return std::chrono::milliseconds(std::llround(1000 * seconds));
}

}  // namespace

void CameraOptions::validate() const {
  constexpr double kMostDays = 3650;
  validate_false_match_rate(false_match_rate.value_or(kUsualNamingRate));
  const bool in_range = keep_visits > 0 && keep_visits <= kMostDays;
  if (keep_visits && !in_range) {
    throw InputError("{} takes more than 0 and up to {} days, not {}", option_text("keep_visits"),
                     kMostDays, *keep_visits);
  }
}

std::chrono::milliseconds CameraOptions::time_kept() const {
  return milliseconds_in(keep_visits.value_or(0) * 24 * 3600);
}

Camera::Camera(Recognizer& recognizer, std::string name, Input source, const CameraOptions& options,
               Observer observer)
    : recognizer_(recognizer),
      name_(std::move(name)),
      source_(std::move(source)),
      options_(options),
      observer_(std::move(observer)) {
  options.validate();
  recognizer.tracker({true, options.false_match_rate});
  if (options.keep_visits) {
    const std::shared_ptr<const Encoder> encoder = recognizer.engine().encoder();
    const std::shared_ptr<Gallery> gallery = recognizer.gallery();
    transact(*gallery, [&] { shorten_visits(*gallery, options.time_kept()); });
    reembed_visits(*gallery, *encoder);
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Camera::State Camera::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Camera::stop() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void Camera::run(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  for (auto pause = 250ms; !stop.stop_requested(); pause = std::min(2 * pause, 4000ms)) {
    std::optional<Watch> watch;
    std::string trouble;
    try {
      const StopScope scope(stop);
      watch.emplace(recognizer_.watch(source_, {true, options_.false_match_rate}));
      follow(*watch, stop);
    } catch (const PhotoError& error) {
      trouble = error.cause();
    } catch (const std::exception& error) {
      trouble = without_secrets(error.what());
    }
    end_appearances(watch);
    if (stop.stop_requested()) break;
    if (trouble.empty()) {
      const std::string flaw = watch->summary().flaw;
      trouble = "it was a recording, and has ended" + (flaw.empty() ? "" : "; " + flaw);
      note("camera {}: {}", name_, trouble);
      set_state({false, trouble});
      return;
    }
    if (trouble != state().trouble) note("camera {}: {}; trying again", name_, trouble);
    set_state({false, trouble});
    watch.reset();
    pause_for(pause, stop);
  }
  set_state({false, "it was stopped"});
}

void Camera::follow(Watch& watch, const std::stop_token& stop) {
  watch.skip_still_frames();
  earlier_tracks_ = last_track_;
  opened_at_ = timestamp_now();
  while (const std::optional<TrackedFrame> tracked = watch.next()) {
    const bool has_image = !tracked->frame.image.empty();
    const std::chrono::milliseconds time = milliseconds_in(tracked->frame.shown.start);
    if (!watch.is_live()) {
      pause_for(opened_at_ + time - timestamp_now(), stop);
    } else if (has_image) {
      opened_at_ = timestamp_now() - time;  // A camera's clock drifts.
    }
    if (has_image || watch.is_live())
      set_state({has_image, has_image ? "" : "the connection broke"});
    for (const FaceEvent& event : tracked->events) tell(event);
    throw_if_stopped();
  }
}

// If they cannot be judged once more, as when the gallery is gone, they end as they were last told.
void Camera::end_appearances(std::optional<Watch>& watch) {
  try {
    for (const FaceEvent& event : watch ? watch->finish() : std::vector<FaceEvent>()) tell(event);
  } catch (const std::exception& error) {
    note("camera {}: {}", name_, error.what());
  }
  for (auto& [track, last] : std::exchange(unended_, {})) {
    last.kind = FaceEvent::Kind::kEnd;
    tell(last);
  }
}

void Camera::tell(FaceEvent news) {
  const StopScope unstoppable({});
  int& track = news.appearance.track;
  unended_.erase(track);
  if (news.kind != FaceEvent::Kind::kEnd) unended_.emplace(track, news);
  track += earlier_tracks_;
  last_track_ = std::max(last_track_, track);

  CameraEvent event{timestamp_now(), news, small_jpeg(news.picture, kPictureQuality)};
  try {
    if (options_.keep_visits) look_up_or_store(event);
  } catch (const std::exception& error) {
    note("camera {}: a visit was not stored: {}", name_, error.what());
  }
  observer_.on_event(*this, event);
}

void Camera::look_up_or_store(CameraEvent& event) {
  const FaceResult& seen = event.news.appearance;
  const bool has_ended = event.news.kind == FaceEvent::Kind::kEnd;
  if (seen.identity->name && !has_ended) return;
  Engine& engine = recognizer_.engine();
  const VisitPrint print{event.news.embedding, engine.encoder()->identity().fingerprint,
                         event.picture};
  const std::shared_ptr<const Calibration> calibration = engine.calibration();
  const double rate = options_.false_match_rate.value_or(kUsualNamingRate);
  if (!has_ended) {
    event.visitor = find_visitor(*engine.gallery(), seen.face, print, *calibration, rate);
    return;
  }
  const Timestamp end = opened_at_ + milliseconds_in(seen.span->end);
  const Visit visit = record_visit(*engine.gallery(),
                                   {.camera = name_,
                                    .start = opened_at_ + milliseconds_in(seen.span->start),
                                    .end = end,
                                    .expires = end + options_.time_kept(),
                                    .face = seen.face,
                                    .name = seen.identity->name},
                                   print, *calibration, rate);
  event.visit = visit.id;
  event.visitor = visit.visitor;
}

void Camera::set_state(const State& state) {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(state_, state).is_online == state.is_online) return;
  }
  observer_.on_state(*this, state);
}

}  // namespace facespan
