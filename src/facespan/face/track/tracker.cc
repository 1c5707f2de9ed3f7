#include "facespan/face/track/tracker.h"

#include "facespan/core/parallel.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

constexpr std::size_t kMostKeyFrames = 8;

// A face's coarse pattern of light and dark, at unit length.
Image pattern_of(const Image& crop) {
  Image pattern;
  resized(to_gray(crop), {12, 12}).convertTo(pattern, CV_32F);
  pattern -= cv::mean(pattern);
  return pattern / (cv::norm(pattern) + 1e-6);
}

float quality_of(const Track::KeyFrame& key_frame) { return key_frame.face.quality.score; }

Track::KeyFrame key_frame_at(const Image& image, const Track::Detection& detection) {
  const Face& face = detection.face;
  return {detection.shown.start, face, face_picture(image, face.box)};
}

void describe_key_frame(Track::KeyFrame& key_frame, const Image& image,
                        const std::optional<Recognition>& recognition) {
  key_frame.aligned = aligned_face(image, key_frame.face, kCropSide);
  if (recognition) key_frame.embedding = recognition->encoder->embed(image, key_frame.face);
}

// In widths of a face, how far one box is from being the other.
float distance(const Box& a, const Box& b) {
  const float size = std::sqrt(a.area());
  const float other_size = std::sqrt(b.area());
  const double shift = cv::norm(a.tl() + a.br() - b.tl() - b.br()) / (size + other_size);
  return static_cast<float>(shift) + std::abs(std::log(size / other_size));
}

}  // namespace

struct Tracker::Open {
  Track track;
  Image image;  // Of its last detection.
  Image pattern;
  float usual_change = 0;
  int key_frames_taken = 0;
  double last_key_frame = 0;
  // Since the last key frame: the detection that differed most from the one before it, and how
  // much.
  Index sharpest_at = 0;
  float sharpest_change = -1;
  bool changed_abruptly = false;

  const Track::Detection& last() const { return track.detections.back(); }
};

// A face of the present frame.
struct Tracker::Arrival {
  std::vector<Track::Detection> detections;  // This frame's last, after any that it takes along.
  Track::KeyFrame key_frame;
  Image pattern;
  Open* paired = nullptr;
  bool contested = false;  // Another track or face is near enough to be mistaken for it.
  bool is_key_frame = false;
};

Tracker::Tracker(std::optional<Recognition> recognition, double patience, Finished finished)
    : recognition_(std::move(recognition)), patience_(patience), finished_(std::move(finished)) {}
Tracker::~Tracker() = default;

void Tracker::pair_by_place(std::vector<Arrival>& arrivals) {
  struct Pair {
    float distance;
    Open* open;
    Arrival* arrival;
  };
  std::vector<Pair> pairs;
  for (Open& open : open_) {
    for (Arrival& arrival : arrivals) {
      const float apart = distance(open.last().face.box, arrival.key_frame.face.box);
      if (apart < 1) pairs.push_back({apart, &open, &arrival});
    }
  }
  std::ranges::stable_sort(pairs, {}, &Pair::distance);
  std::map<Open*, Arrival*> taken;
  for (const auto& [apart, open, arrival] : pairs) {
    if (arrival->paired != nullptr || taken.contains(open)) {
      (arrival->paired != nullptr ? arrival : taken[open])->contested |= apart < 0.5F;
      continue;
    }
    taken[open] = arrival;
    arrival->paired = open;
    const bool was_lost = open->last().shown.start < previous_time_;
    const float change = was_lost ? 2 : 1 - static_cast<float>(open->pattern.dot(arrival->pattern));
    open->changed_abruptly |= change > std::min(0.05F + 3 * open->usual_change, 0.5F);
    if (!was_lost) open->usual_change = std::lerp(open->usual_change, change, 0.2F);
    if (change > open->sharpest_change) {
      open->sharpest_change = change;
      open->sharpest_at = std::ssize(open->track.detections);
    }
  }
}

bool Tracker::needs_key_frame(const Arrival& arrival) {
  const Open* open = arrival.paired;
  if (open == nullptr) return true;
  const double pause = std::min(0.3 * open->key_frames_taken * open->key_frames_taken, 5.0);
  const double waited = arrival.key_frame.time - open->last_key_frame;
  return waited >= pause || open->changed_abruptly || (arrival.contested && waited >= 0.3) ||
         quality_of(arrival.key_frame) > open->track.face().quality.score + 0.1F;
}

// Parts a face from its track if it is someone else's, with the detections since it likely became
// so.
void Tracker::check_pairing(Arrival& arrival) const {
  Open* open = arrival.paired;
  if (open == nullptr || !arrival.is_key_frame || !recognition_) return;
  const bool both_clear =
      std::min(quality_of(arrival.key_frame), open->track.face().quality.score) >= kClearEnough;
  if (!both_clear && !open->changed_abruptly) return;
  const MatchRule& rule = both_clear ? recognition_->stays : recognition_->stays_unclear;
  if (rule.matches(arrival.key_frame.embedding, open->track.embedding())) return;
  std::vector<Track::Detection>& own = open->track.detections;
  arrival.detections.insert(arrival.detections.begin(), own.begin() + open->sharpest_at, own.end());
  own.resize(open->sharpest_at);
  open->sharpest_change = -1;
  arrival.paired = nullptr;
}

// The lost track that an unpaired face continues, or else a new one.
Tracker::Open& Tracker::track_for(const Arrival& arrival, std::span<const Arrival> all) {
  if (!recognition_ || quality_of(arrival.key_frame) < kClearEnough) return open_.emplace_back();
  Open* best = nullptr;
  float best_margin = 0;
  for (Open& open : open_) {
    if (std::ranges::count(all, &open, &Arrival::paired) > 0 ||
        open.last().frame >= arrival.detections.front().frame) {
      continue;
    }
    // One that comes out from behind another is half covered, but its place speaks for it.
    const bool is_near = distance(open.last().face.box, arrival.key_frame.face.box) < 2;
    const MatchRule& rule = is_near ? recognition_->stays : recognition_->returns;
    const float margin = rule.compare(arrival.key_frame.embedding, open.track.embedding()).margin();
    if (margin < best_margin) continue;
    best = &open;
    best_margin = margin;
  }
  return best != nullptr ? *best : open_.emplace_back();
}

void Tracker::hand_over(Track track) {
  for (const Open& other : open_) {
    const bool met = other.track.detections.front().frame <= track.detections.back().frame &&
                     other.last().frame >= track.detections.front().frame;
    if (recognition_ && met)
      track.bystanders.push_back({other.track.face(), other.track.embedding()});
  }
  finished_(std::move(track));
}

// Its last detection may have become someone else since the last key frame.
void Tracker::finish(std::list<Open>::iterator place) {
  Open open = std::move(*place);
  open_.erase(place);
  Arrival tail{.paired = &open, .is_key_frame = true};
  if (recognition_ && open.sharpest_change >= 0) {
    tail.key_frame = key_frame_at(open.image, open.last());
    describe_key_frame(tail.key_frame, open.image, recognition_);
    check_pairing(tail);
  }
  hand_over(std::move(open.track));
  if (tail.paired == nullptr)
    hand_over({.detections = tail.detections, .key_frames = {tail.key_frame}});
}

bool Tracker::advance(const Image& image, TimeSpan shown,
                      std::vector<Track::Detection> detections) {
  for (auto next = open_.begin(); next != open_.end();) {
    const auto open = next++;
    const bool lost = open->last().shown.start < previous_time_;
    if (lost && shown.start - open->last().shown.end > patience_) finish(open);
  }

  std::vector<Arrival> arrivals;
  for (Track::Detection& detection : detections) {
    const Track::KeyFrame key_frame = key_frame_at(image, detection);
    arrivals.push_back({{std::move(detection)}, key_frame, pattern_of(key_frame.picture)});
  }
  pair_by_place(arrivals);
  parallel_for(std::ssize(arrivals), [&](Index i) {
    Arrival& arrival = arrivals[i];
    arrival.is_key_frame = needs_key_frame(arrival);
    if (!arrival.is_key_frame) return;
    describe_key_frame(arrival.key_frame, image, recognition_);
  });
  for (Arrival& arrival : arrivals) check_pairing(arrival);

  for (Arrival& arrival : arrivals) {
    if (arrival.paired == nullptr) arrival.paired = &track_for(arrival, arrivals);
    Open& open = *arrival.paired;
    std::ranges::move(arrival.detections, std::back_inserter(open.track.detections));
    open.image = image;
    open.pattern = arrival.pattern;
    if (!arrival.is_key_frame) continue;
    ++open.key_frames_taken;
    open.last_key_frame = shown.start;
    open.changed_abruptly = false;
    open.sharpest_change = -1;
    std::vector<Track::KeyFrame>& key_frames = open.track.key_frames;
    key_frames.insert(std::ranges::upper_bound(key_frames, quality_of(arrival.key_frame),
                                               std::greater(), quality_of),
                      std::move(arrival.key_frame));
    if (key_frames.size() > kMostKeyFrames) key_frames.pop_back();
  }
  previous_time_ = shown.start;
  return std::ranges::any_of(arrivals, &Arrival::is_key_frame);
}

std::vector<Track*> Tracker::open_tracks() {
  std::vector<Track*> tracks;
  for (Open& open : open_) tracks.push_back(&open.track);
  return tracks;
}

void Tracker::trim_history() {
  for (Open& open : open_) {
    // Those since its last key frame may yet turn out to be someone else's.
    std::vector<Track::Detection>& own = open.track.detections;
    const Index settled = open.sharpest_change < 0 ? std::ssize(own) : open.sharpest_at;
    const Index dropped = std::max<Index>(settled - 3, 0);
    own.erase(own.begin() + 1, own.begin() + 1 + dropped);
    open.sharpest_at -= dropped;
  }
}

void Tracker::end_all() {
  while (!open_.empty()) finish(open_.begin());
}

std::optional<Index> Tracker::first_open_frame() const {
  if (open_.empty()) return std::nullopt;
  const auto first_frame = [](const Open& open) { return open.track.detections.front().frame; };
  return std::ranges::min(open_ | std::views::transform(first_frame));
}

}  // namespace facespan
