#include "facespan/face/hide/find_masks.h"

#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/detect/high_recall.h"

namespace facespan {
namespace {

constexpr double kMoment = 0.3;  // In seconds.

// The high-recall search costs ten usual ones, so it is made just often enough for moments to meet.
constexpr double kHighRecallInterval = 0.25;

// The same face, or a part of it, or it with its whole head.
bool belongs_to(const Box& box, const Box& face) {
  const float shared = (box & face).area();
  return overlap(box, face) > 0.4F || shared > 0.8F * box.area() ||
         (shared > 0.8F * face.area() && overlap(box, face) > 0.15F);
}

bool is_accounted_for(const Box& box, TimeSpan shown, const Masks& masks) {
  const TimeSpan around{shown.start - kMoment, shown.end + kMoment};
  return std::ranges::any_of(masks.visible,
                             [&](const Mask& mask) {
                               return mask.is_in(around) &&
                                      belongs_to(box, mask.box_at(shown.start));
                             }) ||
         std::ranges::any_of(masks.hidden, [&](const Mask& mask) {
           const Box face = mask.box_at(shown.start);
           return mask.is_in(shown) &&
                  (overlap(box, face) > 0.5F || (box & face).area() > 0.9F * box.area());
         });
}

cv::Point2f centre_of(const Box& box) { return (box.tl() + box.br()) / 2; }

// Leaves out the positions that even movement comes near enough, so that a list can be read and
// edited.
std::vector<Mask::Position> thinned(std::span<const Mask::Position> course) {
  constexpr std::size_t kLongestLeap = 100;
  std::vector<Mask::Position> kept{course.front()};
  for (std::size_t from = 0, to = 2; to < course.size(); ++to) {
    const Mask leap{.course = {course[from], course[to]}};
    const bool fits =
        to - from < kLongestLeap && std::ranges::all_of(
                                        course.subspan(from, to - from),
                                        [&](const Mask::Position& one) {
                                          return overlap(leap.box_at(one.time), one.box) > 0.85F;
                                        });
    if (!fits) kept.push_back(course[from = to - 1]);
  }
  if (course.size() > 1) kept.push_back(course.back());
  return kept;
}

// Out of sight, the face may stay where it was or go on as it went.
Mask::Position beyond(const Mask& mask, double end, double time) {
  const Box box = mask.box_at(end);
  const cv::Point2f way = centre_of(box) - centre_of(mask.box_at(2 * end - time));
  const float share = std::min(1.0F, box.width / static_cast<float>(cv::norm(way) + 1e-3));
  return {time, box | (box + way * share)};
}

void add_moments(Mask& mask, TimeSpan shot) {
  if (mask.course.empty()) return;
  const Mask::Position first = mask.course.front();
  const Mask::Position last = mask.course.back();
  mask.span = {std::max(mask.span->start - kMoment, shot.start),
               std::min(mask.span->end + kMoment, shot.end)};
  const Mask::Position before = beyond(mask, first.time, mask.span->start);
  const Mask::Position after = beyond(mask, last.time, mask.span->end);
  if (before.time < first.time && before.box != first.box)
    mask.course.insert(mask.course.begin(), before);
  if (after.box != last.box) mask.course.push_back(after);
}

}  // namespace

Mask mask_of(const Face& face) { return {.box = face.box, .confidence = face.confidence}; }

Mask mask_of(const Track& track) {
  Mask mask{.box = track.face().box,
            .confidence = 0,
            .time = track.key_frames.front().time,
            .span = track.span()};
  std::vector<Mask::Position> course;
  for (const Track::Detection& detection : track.detections) {
    course.push_back({detection.shown.start, detection.face.box});
    mask.confidence = std::max(mask.confidence, detection.face.confidence);
  }
  mask.course = thinned(course);
  return mask;
}

void add_doubtful_masks(Masks& masks, const Image& photo, const Detector& detector) {
  const int length = std::max(photo.cols, photo.rows);
  const auto is_known = [&](const Box& box) { return is_accounted_for(box, {}, masks); };
  for (const Face& face : high_recall_search(photo, detector, Picture::kPhoto, is_known)) {
    if (face.confidence < confidence_to_hide(size_of(face) / length) || is_known(face.box))
      continue;
    masks.hidden.push_back(
        {.box = face.box, .reason = Mask::Reason::kDoubtful, .confidence = face.confidence});
  }
}

DoubtfulFaces::DoubtfulFaces(const Detector& detector, FollowOptions& options)
    : detector_(detector) {
  options.search_every_frame = true;
  options.on_search = std::bind_front(&DoubtfulFaces::search, this);
  options.on_glimpse = [this](const Track& track) { add_glimpse(track); };
}

void DoubtfulFaces::search(const Frame& frame, int shot, std::span<const Track::Detection> found) {
  const auto [span, is_new] = shots_.try_emplace(shot, frame.shown);
  span->second.end = frame.shown.end;
  if (!is_new && frame.shown.start < next_search_) return;
  next_search_ = frame.shown.start + kHighRecallInterval;
  length_ = std::max(frame.image.cols, frame.image.rows);
  // So sure a face makes an appearance, however brief.
  const auto is_known = [&](const Box& box) {
    return std::ranges::any_of(found, [&](const Track::Detection& one) {
      return one.face.confidence >= Track::kSureConfidence && overlap(box, one.face.box) > 0.5F;
    });
  };
  for (const Face& face : high_recall_search(frame.image, detector_, Picture::kFrame, is_known))
    sightings_.push_back(
        {frame.shown, face, face.confidence >= confidence_to_hide(size_of(face) / length_)});
}

void DoubtfulFaces::add_glimpse(const Track& track) {
  const Track::KeyFrame& best = track.key_frames.front();
  const float closer = closer_look(
      best.picture, face_in_picture(best.face, picture_square(best.face.box)).box, detector_);
  for (const Track::Detection& detection : track.detections) {
    Face face = detection.face;
    face.confidence = (face.confidence + closer) / 2;
    sightings_.push_back(
        {detection.shown, face, face.confidence >= confidence_to_hide(size_of(face) / length_)});
  }
}

TimeSpan DoubtfulFaces::shot_at(double time) const {
  const auto shots = shots_ | std::views::values;
  const auto shot =
      std::ranges::find_if(shots, [&](const TimeSpan& one) { return time + 1e-3 < one.end; });
  return shot == shots.end() ? TimeSpan{0, INFINITY} : *shot;
}

void DoubtfulFaces::complete(Masks& masks) {
  std::vector<Sighting> sightings = std::exchange(sightings_, {});
  std::erase_if(sightings, [&](const Sighting& one) {
    return is_accounted_for(one.face.box, one.shown, masks);
  });
  std::ranges::stable_sort(sightings, {}, [](const Sighting& one) { return one.shown.start; });

  // Each sighting goes on from the likest of those just before it. One search may have missed it in
  // between.
  struct Chain {
    Mask mask;
    int convincing = 0;
  };
  std::vector<Chain> chains;
  std::vector<std::size_t> open;
  for (const auto& [shown, face, is_convincing] : sightings) {
    const double since =
        std::max(shown.start - 2.5 * kHighRecallInterval, shot_at(shown.start).start);
    std::erase_if(open, [&](std::size_t i) { return chains[i].mask.course.back().time < since; });
    const auto fit = [&](std::size_t i) {
      const Mask::Position& last = chains[i].mask.course.back();
      return last.time < shown.start ? overlap(last.box, face.box) : 0;
    };
    auto best = std::ranges::max_element(open, {}, fit);
    if (best == open.end() || fit(*best) < 0.3F) {
      best = open.insert(open.end(), chains.size());
      chains.push_back({{.reason = Mask::Reason::kDoubtful, .confidence = 0, .span = shown}});
    }
    auto& [mask, convincing] = chains[*best];
    mask.course.push_back({shown.start, face.box});
    mask.span->end = shown.end;
    convincing += is_convincing ? 1 : 0;
    if (face.confidence < mask.confidence) continue;
    mask.confidence = face.confidence;
    mask.box = face.box;
    mask.time = shown.start;
  }
  for (Chain& chain : chains) {
    if (chain.convincing == 0) continue;
    chain.mask.course = thinned(chain.mask.course);
    masks.hidden.push_back(std::move(chain.mask));
  }
  for (Mask& mask : masks.hidden) add_moments(mask, shot_at(mask.span->start));
}

}  // namespace facespan
