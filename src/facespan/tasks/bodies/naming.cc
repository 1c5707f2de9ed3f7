#include "facespan/tasks/bodies/naming.h"

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/face/describe/quality.h"
#include "facespan/tasks/bodies/places.h"
#include "facespan/tasks/engine.h"

namespace facespan {
namespace {

std::optional<std::string> name_on(const FaceAnalyser& analyser, const Identifier& identifier,
                                   const Image& picture, const Pose& pose) {
  constexpr float kHeadShare = 0.4F;  // Of the body's region: a head with room around it.
  constexpr float kMostPixels = 320;
  const Point nose = pose.seen.points[Skeleton::kNose];
  if (!is_seen(nose)) return std::nullopt;
  const float side = kHeadShare * pose.region.side();
  const auto pixels = static_cast<int>(std::min(side, kMostPixels));
  const Image head = Square::upright(flat(nose), side).crop(picture, pixels);

  // A neighbour's face may be in the crop too.
  const PhotoFaces found = analyser.read(head);
  const std::vector<Identity> identities = identifier.identify(found);
  for (std::size_t i = 0; i < identities.size(); ++i) {
    const Face& face = found.faces[i];
    if (!face.box.contains(cv::Point2f(pixels, pixels) / 2)) continue;
    if (identities[i].name || face.quality.score >= kClearEnough)
      return identities[i].name.value_or("");
  }
  return std::nullopt;
}

}  // namespace

void require_one_picture(const NamingOptions& options, std::span<const Path> files) {
  if (files.size() != 1 || has_keypoint_extension(files[0]))
    refuse_given({{"at", !options.at.empty()}},
                 "points at a body in one video; give that video alone");
}

Naming naming_for(const NamingOptions& options) {
  const std::optional<Spot> spot =
      options.at.empty() ? std::nullopt : std::optional(parse_spot(options.at));
  if (spot && !options.person.empty()) {
    refuse_given({{"gallery", !options.gallery.empty()},
                  {"false_match_rate", options.false_match_rate.has_value()}},
                 fmt::format("is for naming by faces, and {} names the body of {}",
                             option_text("person"), option_text("at")));
    const std::string name = clean_name(options.person);
    if (name.empty()) throw InputError("{} is blank", option_text("person"));
    return {.person = name, .spot = spot};
  }
  const double rate = options.false_match_rate.value_or(kUsualNamingRate);
  validate_false_match_rate(rate);
  Engine engine(options.gallery.empty() ? kDefaultGallery : options.gallery, {});
  const bool is_asked_for =
      !options.gallery.empty() || !options.person.empty() || options.false_match_rate;
  if (!is_asked_for && (!engine.has_gallery() || engine.gallery()->people().empty()))
    return {.spot = spot};
  const std::shared_ptr<Gallery> gallery = engine.gallery();
  const std::string kept = options.person.empty() ? "" : gallery->person(options.person).name;
  return {std::bind_front(name_on, engine.analyser(), engine.identifier(rate)), kept, spot};
}

}  // namespace facespan
