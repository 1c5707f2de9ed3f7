#include "facespan/face/track/hiding.h"

#include "facespan/core/parallel.h"
#include "facespan/face/detect/high_recall.h"
#include "facespan/media/drawing.h"

namespace facespan {
namespace {

constexpr double kMoment = 0.3;  // In seconds.

// The high-recall search costs ten usual ones, so it is made just often enough for moments to meet.
constexpr double kHighRecallInterval = 0.25;

constexpr Index kFramesAtOnce = 8;  // So that some are covered while another is encoded.

void add_merged(std::vector<Box>& boxes, const Box& box) {
  const auto near =
      std::ranges::find_if(boxes, [&](const Box& other) { return overlap(box, other) > 0.4F; });
  if (near == boxes.end()) {
    boxes.push_back(box);
  } else {
    *near |= box;
  }
}

}  // namespace

std::vector<Box> boxes_to_hide(const Image& photo, const Detector& detector,
                               std::span<const Box> hidden, std::span<const Box> kept,
                               Picture picture) {
  std::vector<Box> boxes = high_recall_search(photo, detector, picture);
  std::erase_if(boxes, [&](const Box& box) {
    return std::ranges::any_of(kept, [&](const Box& face) {
      // The same face, or a part of it, or it with its whole head.
      const float shared = (box & face).area();
      return overlap(box, face) > 0.4F || shared > 0.8F * box.area() ||
             (shared > 0.8F * face.area() && overlap(box, face) > 0.15F);
    });
  });
  for (const Box& face : hidden) {
    if (std::ranges::find(boxes, face) == boxes.end()) boxes.push_back(face);
  }
  return boxes;
}

void HiddenCopy::add(const FollowedFrame& followed,
                     const std::function<bool(const Track&)>& is_kept) {
  const Frame& frame = followed.frame;
  Held held{frame, followed.shot, followed.glimpses};
  std::vector<Box> kept;
  for (const Track* track : followed.tracks) {
    (is_kept(*track) ? kept : held.boxes).push_back(track->face_in(frame.number).box);
  }
  if (frame.shown.start >= next_search_ || held_.back().shot != followed.shot) {
    std::ranges::copy(boxes_to_hide(frame.image, detector_, {}, kept, Picture::kFrame),
                      std::back_inserter(held.boxes));
    next_search_ = frame.shown.start + kHighRecallInterval;
  }
  held_.push_back(std::move(held));
  if (frame.number % kFramesAtOnce != 0) return;
  write_until(frame.shown.start - kMoment);
  while (held_.front().frame.shown.start < frame.shown.start - 2 * kMoment) held_.pop_front();
}

std::vector<Box> HiddenCopy::boxes_near(const Held& held) const {
  std::vector<Box> boxes;
  for (const Held& other : held_) {
    const double apart = std::abs(other.frame.shown.start - held.frame.shown.start);
    if (other.shot != held.shot || apart > kMoment) continue;
    for (const Box& box : other.boxes) add_merged(boxes, box);
  }
  return boxes;
}

void HiddenCopy::write_until(double time) {
  std::vector<Held*> due;
  for (Held& held : held_) {
    if (!held.frame.image.empty() && held.frame.shown.start <= time) due.push_back(&held);
  }
  parallel_stream(
      std::ssize(due),
      [&](Index i) {
        return covered(std::exchange(due[i]->frame.image, {}), boxes_near(*due[i]), cover_);
      },
      [&](Index i, const Image& image) { writer_.write(image, due[i]->frame.shown); });
}

void HiddenCopy::finish() {
  write_until(INFINITY);
  writer_.finish();
}

}  // namespace facespan
