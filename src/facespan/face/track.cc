#include "facespan/face/track.h"

#include "facespan/face/quality.h"

namespace facespan {

Vector Track::embedding() const {
  const float least = face().quality.score >= kClearEnough ? kClearEnough : 0;
  Vector sum = Vector::Zero(looks.front().embedding.size());
  for (const Look& look : looks) {
    if (look.face.quality.score >= least) sum += look.embedding;
  }
  return sum.normalized();
}

Face Track::face_in(Index frame) const {
  const auto after = std::ranges::lower_bound(sightings, frame, {}, &Sighting::frame);
  if (after->frame == frame) return after->face;
  const Sighting& before = *(after - 1);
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
  const auto time = [](const Sighting& sighting) { return sighting.shown.start; };
  const auto first =
      std::min(std::ranges::lower_bound(sightings, span.start, {}, time), sightings.end() - 1);
  const auto last = std::max(std::ranges::upper_bound(sightings, span.end, {}, time), first + 1);
  Vector sum = Vector::Zero(first->measures.size());
  for (const Sighting& sighting : std::ranges::subrange(first, last)) sum += sighting.measures;
  return sum / static_cast<float>(last - first);
}

}  // namespace facespan
