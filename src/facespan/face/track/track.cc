#include "facespan/face/track/track.h"

#include "facespan/face/describe/quality.h"

namespace facespan {

bool Track::is_glimpse() const {
  return (detections.size() < 3 || span().end - span().start < 0.2) &&
         face().confidence < kSureConfidence;
}

Vector Track::embedding() const {
  const float least = face().quality.score >= kClearEnough ? kClearEnough : 0;
  Vector sum = Vector::Zero(key_frames.front().embedding.size());
  for (const KeyFrame& key_frame : key_frames) {
    if (key_frame.face.quality.score >= least) sum += key_frame.embedding;
  }
  return sum.normalized();
}

Face Track::face_in(Index frame) const {
  const auto after = std::ranges::lower_bound(detections, frame, {}, &Detection::frame);
  if (after->frame == frame) return after->face;
  const Detection& before = *(after - 1);
  const float share = 1.0F * (frame - before.frame) / (after->frame - before.frame);
  const auto between = [&](cv::Point2f from, cv::Point2f to) { return from + (to - from) * share; };
  const Face& from = before.face;
  const Face& to = after->face;
  Face face{.box = {between(from.box.tl(), to.box.tl()), between(from.box.br(), to.box.br())},
            .confidence = std::min(from.confidence, to.confidence),
            .quality = (share < 0.5F ? from : to).quality};
  std::ranges::transform(from.landmarks, to.landmarks, face.landmarks.begin(), between);
  return face;
}

Vector Track::mean_measures(TimeSpan span) const {
  const auto time = [](const Detection& detection) { return detection.shown.start; };
  const auto first =
      std::min(std::ranges::lower_bound(detections, span.start, {}, time), detections.end() - 1);
  const auto last = std::max(std::ranges::upper_bound(detections, span.end, {}, time), first + 1);
  Vector sum = Vector::Zero(first->measures.size());
  for (const Detection& detection : std::ranges::subrange(first, last)) sum += detection.measures;
  return sum / static_cast<float>(last - first);
}

}  // namespace facespan
