#include "facespan/core/advice.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/track/rate_budget.h"
#include "facespan/face/track/tracker.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

// A face that has no name after so many seconds is announced as unknown.
constexpr double kTimeToName = 0.5;

}  // namespace

class FaceTracker::State {
 public:
  State(Engine& engine, const TrackOptions& options)
      : engine_(engine),
        rate_(options.false_match_rate.value_or(kUsualNamingRate)),
        top_(options.top),
        detector_(engine.detector()),
        encoder_(options.identify ? engine.encoder() : nullptr),
        tracker_(
            encoder_ ? std::optional(Recognition(*encoder_, *engine.calibration())) : std::nullopt,
            encoder_ ? 2 : 1, [this](Track track) { end(std::move(track)); }) {
    if (encoder_) identifier(rate_);  // So that the first frame does not wait for the people.
  }

  TrackedFrame update(const Image& image, double time) {
    if (!std::isfinite(time) || time <= time_)
      throw InputError("each frame's time must be later than the last, {}, and this is {}", time_,
                       time);
    time_ = time;
    TrackedFrame tracked{{image, frames_++, {time, time}}};
    std::vector<Track::Detection> detections;
    for (const Face& face : detector_->find_in_frame(image))
      detections.push_back({tracked.frame.number, tracked.frame.shown, face});
    const bool is_key_frame = tracker_.advance(image, tracked.frame.shown, std::move(detections));
    tracker_.trim_history();

    std::vector<Track*> seen = tracker_.open_tracks();
    std::erase_if(seen, [&](const Track* track) { return !track->covers(tracked.frame.number); });
    std::ranges::sort(seen, {},
                      [](const Track* track) { return track->detections.back().face.box.x; });
    for (Track* track : seen) {
      if (track->number == 0) track->number = ++tracks_;
    }
    if (is_key_frame && encoder_) name(seen);
    for (const Track* track : seen) {
      announce(*track);
      tracked.faces.push_back({.face = track->detections.back().face,
                               .identity = known_[track->number].identity,
                               .track = track->number});
    }
    tracked.events = std::exchange(events_, {});
    return tracked;
  }

  std::vector<FaceEvent> finish() {
    tracker_.end_all();
    return std::exchange(events_, {});
  }

 private:
  struct Known {
    std::optional<Identity> identity;
    bool has_begun = false;
    std::optional<std::string> announced_name;

    RateBudget budget;
    Vector embedding;                        // At the last look.
    std::optional<std::string> earned_name;  // The last that passed at a look's share of the rate.

    bool has_earned(const Identity& one) const { return !one.name || one.name == earned_name; }
  };

  // Of the gallery as it is now, so that whoever is enrolled meanwhile is named.
  Identifier identifier(double rate) {
    engine_.gallery()->check_encoder(encoder_->identity());
    return engine_.identifier(rate, top_);
  }

  // A new name must pass at the look's share of the rate. Keeping one gives a stranger no further
  // chance, so that takes only the whole rate.
  void name(std::span<Track* const> seen) {
    std::vector<Face> faces;
    std::vector<Vector> embeddings;
    for (const Track* track : seen) {
      faces.push_back(track->face());
      embeddings.push_back(track->embedding());
    }
    const PhotoFaces frame{faces, stacked(embeddings)};
    const std::vector<Identity> identities = identifier(rate_).identify(frame);
    for (std::size_t i = 0; i < seen.size(); ++i) {
      Known& known = known_[seen[i]->number];
      const bool is_new = known.embedding.size() == 0 || known.embedding != embeddings[i];
      if (is_new && !is_too_poor(faces[i])) {
        known.budget.spend_on_a_look();
        known.embedding = embeddings[i];
      }
      known.identity = known.has_earned(identities[i])
                           ? identities[i]
                           : identifier(known.budget.last_share() * rate_).identify(frame)[i];
      if (known.identity->name) known.earned_name = known.identity->name;
    }
  }

  std::optional<Identity> final_identity(const Track& track, const Known& known) {
    if (!encoder_) return std::nullopt;
    const Identity identity = identifier(rate_).identify(track);
    return known.has_earned(identity) ? identity
                                      : identifier(known.budget.left() * rate_).identify(track);
  }

  void announce(const Track& track) {
    Known& known = known_[track.number];
    const std::optional<std::string> name = known.identity ? known.identity->name : std::nullopt;
    const bool may_get_name = encoder_ && !name && time_ < track.span().start + kTimeToName;
    if (known.has_begun ? name == known.announced_name : track.is_glimpse() || may_get_name) return;
    tell(known.has_begun ? FaceEvent::Kind::kChange : FaceEvent::Kind::kBegin, track,
         known.identity);
    known.has_begun = true;
    known.announced_name = name;
  }

  void end(Track track) {
    const Known known = std::move(known_[track.number]);
    known_.erase(track.number);
    if (!known.has_begun && track.is_glimpse()) return;
    if (track.number == 0) track.number = ++tracks_;
    const std::optional<Identity> identity = final_identity(track, known);
    if (!known.has_begun) tell(FaceEvent::Kind::kBegin, track, identity);
    tell(FaceEvent::Kind::kEnd, track, identity);
  }

  void tell(FaceEvent::Kind kind, const Track& track, const std::optional<Identity>& identity) {
    events_.push_back({kind,
                       {.face = track.face(),
                        .identity = identity,
                        .track = track.number,
                        .span = track.span(),
                        .time = track.key_frames.front().time},
                       track.key_frames.front().picture,
                       encoder_ ? track.embedding() : Vector()});
  }

  Engine& engine_;
  double rate_;
  int top_;
  std::shared_ptr<const Detector> detector_;
  std::shared_ptr<const Encoder> encoder_;  // Null unless it identifies.
  Tracker tracker_;

  Index frames_ = 0;
  double time_ = -std::numeric_limits<double>::infinity();
  int tracks_ = 0;
  std::map<int, Known> known_;  // Of each open track.
  std::vector<FaceEvent> events_;
};

FaceTracker::FaceTracker(Engine& engine, const TrackOptions& options) {
  refuse_given({{"false_match_rate", !options.identify && options.false_match_rate},
                {"top", !options.identify && options.top != 0}},
               "is for naming faces, which takes a gallery");
  validate_false_match_rate(options.false_match_rate.value_or(kUsualNamingRate));
  if (options.top < 0) throw InputError("cannot list the nearest {} people", options.top);
  state_ = std::make_unique<State>(engine, options);
}

FaceTracker::FaceTracker(FaceTracker&&) noexcept = default;
FaceTracker::~FaceTracker() = default;

TrackedFrame FaceTracker::update(const Input& frame, double time) {
  // A copy, as it is kept and the caller may reuse theirs.
  return state_->update(frame.read().clone(), time);
}

std::vector<FaceEvent> FaceTracker::finish() { return state_->finish(); }

FaceTracker Recognizer::tracker(const TrackOptions& options) { return {*engine_, options}; }

}  // namespace facespan
