#include "facespan/body/body_tracker.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/parallel.h"

namespace facespan {
namespace {

// The pose network's confidence that begins a track, and that which keeps one going.
constexpr float kSure = 0.8F;
constexpr float kLikely = 0.5F;

// That network is sure of a body in many a crowd or net. So to begin a track, the detector's
// confidence and the pose's sharpness must also come to this much together.
constexpr float kLeastEvidence = 1.15F;
constexpr float kClearlyLikelier = 0.1F;

// In the measure of distance_between().
constexpr float kSameBody = 0.06F;
constexpr float kLongestStep = 0.25F;  // From one frame to the next.
constexpr float kMostSpeed = 0.75F;    // A second, while out of sight.

// How long a lost body is looked for where it was, and how long it may come back to its track.
constexpr double kSecondsSought = 0.3;
constexpr double kSecondsRemembered = 1.5;

// With leads, the detector is needed only for those who stand still or have no ball.
constexpr double kSecondsBetweenSearches = 0.09;

constexpr float kLeastFigureHeight = 36;  // Pixels.

constexpr Index kFramesOfAClip = 10;

constexpr double kOtherColours = 0.6;  // As a Bhattacharyya distance.

// A histogram of the body's colours, by which it is told from one that crosses it.
cv::Mat colours_of(const Image& picture, const Pose& pose) {
  constexpr int kPixels = 64;
  cv::Mat counts;
  cv::calcHist(std::vector{to_rgb(pose.region.crop(picture, kPixels))}, {0, 1, 2},
               pose.mask(pose.region, kPixels), counts, {4, 4, 4}, {0, 256, 0, 256, 0, 256});
  return counts / std::max(cv::sum(counts)[0], 1.0);
}

double difference(const cv::Mat& first, const cv::Mat& second) {
  return cv::compareHist(first, second, cv::HISTCMP_BHATTACHARYYA);
}

bool is_body(const Pose& pose, float least_confidence) {
  constexpr int kLeastSeen = 5;
  constexpr float kLeastSide = 24;  // Pixels.
  return pose.confidence >= least_confidence && pose.region.side() >= kLeastSide &&
         !pose.outline.empty() && std::ranges::count_if(pose.seen.points, is_seen) >= kLeastSeen;
}

// The network can read one body in two ways, as with its head at either end. Their masks then
// agree.
bool are_one_body(const Pose& first, const Pose& second) {
  constexpr int kPixels = 64;
  constexpr double kMostShared = 0.6;  // Of the smaller mask.
  if ((first.box() & second.box()).empty()) return false;
  const Square& view = first.region.side() > second.region.side() ? first.region : second.region;
  const Image one = first.mask(view, kPixels);
  const Image other = second.mask(view, kPixels);
  return distance_between(first, second) < kSameBody ||
         cv::countNonZero(one & other) >
             kMostShared * std::min(cv::countNonZero(one), cv::countNonZero(other));
}

// Of two such readings the likelier is the sharper and the more upright.
float likelihood(const Pose& pose) {
  return pose.sharpness - 0.4F * pose.region.up.y / pose.region.side();
}

// The detector looks for heads, and misses many in an upright clip that is cropped to a small body.
BodyProposal proposal_for_a_crop(cv::Size2f picture, float share) {
  return {.region = Square::upright(cv::Point2f(picture) / 2, share * picture.height),
          .confidence = 0.8F};
}

bool has_head_in(const Pose& pose, const Box& head) {
  return head.contains(flat(pose.estimated.middle(kEar))) ||
         head.contains(flat(pose.estimated.points[Skeleton::kNose]));
}

}  // namespace

std::vector<TrackedPose> BodyTracker::next(const Frame& frame, const BodyLeads& leads) {
  const bool is_led = leads.figures || (leads.balls && frames_in_shot_ >= kFramesOfAClip);
  advance(frame, !is_led || frame.shown.start - searched_at_ >= kSecondsBetweenSearches,
          leads.is_same_view);
  if (leads.figures) follow_a_figure(frame, *leads.figures);
  if (!leads.figures && leads.balls && !leads.balls->empty())
    follow_a_ball(frame, leads.balls->front());
  return finish(frame);
}

void BodyTracker::advance(const Frame& frame, bool searches, bool is_same_view) {
  const double now = frame.shown.start;
  if (cuts_.cuts_to(frame.image)) {
    if (!is_same_view) tracks_.clear();  // A lit advertisement may have changed.
    frames_in_shot_ = searches_in_shot_ = 0;
  }
  std::erase_if(tracks_,
                [&](const Track& track) { return now - track.seen_at > kSecondsRemembered; });

  const std::vector<Square> windows =
      searches || frames_in_shot_ == 0 ? next_windows(frame) : std::vector<Square>();
  std::vector<std::vector<BodyProposal>> found(windows.size());
  std::vector<Pose> poses(tracks_.size());
  parallel_for(std::ssize(windows) + std::ssize(tracks_), [&](Index job) {
    if (const Index i = job - std::ssize(windows); i < 0) {
      found[job] = detect_(frame.image, windows[job]);
    } else if (tracks_[i].seen_at >= previous_ - kSecondsSought) {
      const Square& region = tracks_[i].pose.region;
      poses[i] = estimate_(frame.image, {region.centre + tracks_[i].step, region.up});
    }
  });
  continue_tracks(frame, std::move(poses));

  std::vector<BodyProposal> proposals;
  for (const std::vector<BodyProposal>& some : found)
    proposals.insert(proposals.end(), some.begin(), some.end());
  std::ranges::stable_sort(proposals, std::greater(), &BodyProposal::confidence);
  for (const BodyProposal& proposal : proposals) follow(frame, proposal);
  if (frame.image.rows <= frame.image.cols || frames_in_shot_ >= kFramesOfAClip) return;
  for (const float share : {1.0F, 0.7F}) {
    const bool is_first_look = frames_in_shot_ == 0 && share == 1;
    if (is_first_look || std::ranges::count(tracks_, now, &Track::seen_at) == 0)
      follow(frame, proposal_for_a_crop(frame.image.size(), share));
  }
}

std::vector<TrackedPose> BodyTracker::finish(const Frame& frame) {
  const double now = frame.shown.start;
  previous_ = now;
  ++frames_in_shot_;

  std::vector<TrackedPose> bodies;
  for (const Track& track : tracks_) {
    if (track.seen_at == now) bodies.push_back({track.number, track.pose});
  }
  return bodies;
}

// All of them as a shot begins. Then the whole picture and one of the smaller ones by turns.
std::vector<Square> BodyTracker::next_windows(const Frame& frame) {
  searched_at_ = frame.shown.start;
  const Index turn = searches_in_shot_++;
  std::vector<Square> all = search_windows(frame.image.size());
  if (turn == 0 || all.size() == 1) return all;
  return {all[turn % 2 == 0 ? 0 : 1 + turn / 2 % (all.size() - 1)]};
}

// One that no track accounts for: where a body was just lost, or else each by turns.
void BodyTracker::follow_a_figure(const Frame& frame, std::span<const Box> figures) {
  const auto touches = [&](const Box& figure, double from, double to) {
    return std::ranges::any_of(tracks_, [&](const Track& track) {
      const Box body = track.pose.box();
      return track.seen_at >= from && track.seen_at <= to &&
             (body & figure).area() > 0.3 * std::min(body.area(), figure.area());
    });
  };
  const double now = frame.shown.start;
  std::vector<Box> open;
  std::ranges::copy_if(figures, std::back_inserter(open), [&](const Box& figure) {
    return figure.height >= kLeastFigureHeight && !touches(figure, now, now);
  });
  if (open.empty()) return;
  const auto lost = std::ranges::find_if(
      open, [&](const Box& figure) { return touches(figure, now - kSecondsSought, previous_); });
  const Index turn = frames_in_shot_ % 2 == 0 ? 0 : frames_in_shot_ / 2 % std::ssize(open);
  const Box& figure = lost != open.end() ? *lost : open[turn];
  follow(frame, {.region = Square::upright((figure.tl() + figure.br()) / 2, 1.4F * figure.height),
                 .confidence = lost != open.end() ? 0.7F : 0.55F});
}

// Whoever has it is about fifteen of its radii tall. Each frame tries one place for their hips.
void BodyTracker::follow_a_ball(const Frame& frame, const Disc& ball) {
  constexpr float kSureBall = 0.35F;
  const std::array<cv::Point2f, 3> hips{{{-3.5F, 0}, {3.5F, 0}, {0, 6}}};
  const cv::Point2f reach(2 * ball.radius, 2 * ball.radius);
  const auto has_it = [&](const Track& track) {
    return track.seen_at == frame.shown.start &&
           !(track.pose.box() & Box(ball.centre - reach, ball.centre + reach)).empty();
  };
  // The detector finds a large body well, and the pose network makes one up around a large ball.
  const float side = 22 * ball.radius;
  if (ball.confidence < kSureBall || side > frame.image.rows ||
      std::ranges::any_of(tracks_, has_it))
    return;
  follow(frame,
         {.region = Square::upright(ball.centre + hips[frames_in_shot_ % 3] * ball.radius, side),
          .confidence = 0.7F});
}

// Where two tracks come to one body, it goes to the one whose colours it has.
void BodyTracker::continue_tracks(const Frame& frame, std::vector<Pose> poses) {
  std::multimap<double, std::size_t> by_difference;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (is_body(poses[i], kLikely) && distance_between(poses[i], tracks_[i].pose) < kLongestStep) {
      by_difference.emplace(difference(colours_of(frame.image, poses[i]), tracks_[i].colours), i);
    }
  }
  for (const auto& [unlike, i] : by_difference) {
    if (unlike < kOtherColours && !holder_of(poses[i], frame))
      extend(tracks_[i], frame, std::move(poses[i]));
  }
}

void BodyTracker::follow(const Frame& frame, const BodyProposal& proposal) {
  const double now = frame.shown.start;
  const auto is_known = [&](const Track& track) {
    return track.seen_at == now && has_head_in(track.pose, proposal.head);
  };
  if (std::ranges::any_of(tracks_, is_known)) return;

  // A proposal is rough, so the network looks again at what it found.
  Pose pose = estimate_(frame.image, proposal.region);
  if (!is_body(pose, kLikely / 2)) return;
  pose = estimate_(frame.image, pose.region);
  if (!is_body(pose, kSure) || proposal.confidence + pose.sharpness < kLeastEvidence) return;
  if (Track* holder = holder_of(pose, frame)) {
    if (likelihood(pose) > likelihood(holder->pose) + kClearlyLikelier)
      holder->pose = std::move(pose);
    return;
  }

  const cv::Mat colours = colours_of(frame.image, pose);
  Track* lost = nullptr;
  double least = kOtherColours;
  for (Track& track : tracks_) {
    const double reach = kLongestStep + kMostSpeed * (now - track.seen_at);
    if (track.seen_at == now || distance_between(pose, track.pose) > reach) continue;
    if (const double unlike = difference(colours, track.colours); unlike < least) {
      least = unlike;
      lost = &track;
    }
  }
  extend(lost ? *lost : tracks_.emplace_back(Track{.number = track_count_++, .colours = colours}),
         frame, std::move(pose));
}

void BodyTracker::extend(Track& track, const Frame& frame, Pose pose) const {
  constexpr double kRenewal = 0.2;
  cv::addWeighted(track.colours, 1 - kRenewal, colours_of(frame.image, pose), kRenewal, 0,
                  track.colours);
  const cv::Point2f moved(pose.region.centre.x - track.pose.region.centre.x, 0);
  track.step = track.seen_at == previous_ ? (track.step + moved) / 2 : cv::Point2f();
  track.pose = std::move(pose);
  track.seen_at = frame.shown.start;
}

// The track that already has this body in this frame, if any.
BodyTracker::Track* BodyTracker::holder_of(const Pose& pose, const Frame& frame) {
  const auto found = std::ranges::find_if(tracks_, [&](const Track& track) {
    return track.seen_at == frame.shown.start && are_one_body(pose, track.pose);
  });
  return found == tracks_.end() ? nullptr : &*found;
}

}  // namespace facespan
