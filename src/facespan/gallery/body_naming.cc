#include "facespan/gallery/body_naming.h"

#include "facespan/face/quality.h"

namespace facespan {
namespace {

std::optional<std::string> name_on(const Identifier& identifier, const Image& picture,
                                   const Pose& pose) {
  constexpr float kHeadShare = 0.4F;  // Of the body's region: a head with room around it.
  constexpr float kMostPixels = 320;
  const Point nose = pose.seen.points[Skeleton::kNose];
  if (!is_seen(nose)) return std::nullopt;
  const float side = kHeadShare * pose.region.side();
  const auto pixels = static_cast<int>(std::min(side, kMostPixels));
  const Image head = Square::upright(flat(nose), side).crop(picture, pixels);

  // A neighbour's face may be in the crop too.
  for (const NamedFace& found : identifier.identify(head)) {
    if (!found.face.box.contains(cv::Point2f(pixels, pixels) / 2)) continue;
    if (found.name || found.face.quality.score >= kClearEnough) return found.name.value_or("");
  }
  return std::nullopt;
}

}  // namespace

Naming naming_from(const Gallery& gallery, const ReaderOptions& reader,
                   const IdentifierOptions& options, const std::string& person) {
  const std::string kept = person.empty() ? "" : gallery.person(person).name;
  const FaceReader faces = gallery.reader(reader);
  const Identifier identifier(gallery, faces, gallery.calibration(faces), options);
  return {std::bind_front(name_on, identifier), kept};
}

}  // namespace facespan
