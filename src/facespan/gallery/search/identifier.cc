#include "facespan/gallery/search/identifier.h"

#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

Identity::Reason name_taken(const std::string& name, std::string_view place) {
  return {Unknown::kNameTaken,
          fmt::format("the name {} went to another face in the {}", name, place)};
}

}  // namespace

Identifier::Identifier(EnrolledPeople people, const Calibration& calibration, double rate, int top)
    : names_(std::move(people.names)),
      matcher_(Matcher::for_naming(std::move(people.known), calibration, rate)),
      top_(top) {}

std::vector<Identity> Identifier::identify(const PhotoFaces& found) const {
  std::vector<Identity> faces;
  for (const Match& match : matcher_.match(found, top_)) {
    const Resemblance& best = match.nearest.front();
    Identity face{.similarity = best.similarity, .threshold = match.threshold};
    if (match.unknown) {
      face.reason = reason_for(found.faces[faces.size()], match);
    } else {
      face.name = names_[best.person];
    }
    for (const Resemblance& other : match.nearest | std::views::take(top_)) {
      face.top.push_back({names_[other.person], other.similarity});
    }
    faces.push_back(std::move(face));
  }
  return faces;
}

Identity::Reason Identifier::reason_for(const Face& face, const Match& match) const {
  const auto name = [&](int rank) { return names_[match.nearest[rank].person]; };
  switch (*match.unknown) {
    case Unknown::kTooPoor:
      return {Unknown::kTooPoor, "the face is " + flaw_of(face)};
    case Unknown::kNameTaken:
      return name_taken(name(0), "photo");
    case Unknown::kTwoNames:
      return {Unknown::kTwoNames,
              fmt::format("it is like both {} and {}; if they are one person, merge them", name(0),
                          name(1))};
    default:
      return {Unknown::kNoMatch, "it is not like enough to anyone in the gallery"};
  }
}

Identity AppearanceNamer::name(const Track& track) {
  std::vector<Face> faces{track.face()};
  std::vector<Vector> embeddings{track.embedding()};
  for (const auto& [face, embedding] : track.companions) {
    faces.push_back(face);
    embeddings.push_back(embedding);
  }
  Identity named = identifier_.identify(PhotoFaces{faces, stacked(embeddings)}).front();
  if (!named.name) return named;

  // One that ended earlier has its answer already.
  std::map<Index, Index>& frames = frames_[*named.name];
  const auto earlier = frames.lower_bound(track.detections.front().frame);
  if (earlier != frames.end() && earlier->second <= track.detections.back().frame) {
    named.reason = name_taken(*std::exchange(named.name, std::nullopt), "frame");
  } else {
    frames[track.detections.back().frame] = track.detections.front().frame;
  }
  return named;
}

}  // namespace facespan
