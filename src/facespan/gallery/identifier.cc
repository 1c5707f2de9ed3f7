#include "facespan/gallery/identifier.h"

#include "facespan/core/error.h"
#include "facespan/face/quality.h"

namespace facespan {
namespace {

EnrolledPeople checked_people(const Gallery& gallery, const Encoder& encoder,
                              const IdentifierOptions& options) {
  options.validate();
  gallery.check_encoder(encoder.identity());
  auto people = EnrolledPeople::of(gallery);
  if (!people.names.empty()) return people;
  if (gallery.people().empty()) {
    throw InputError("the gallery has nobody in it; add people with 'facespan enroll'");
  }
  throw InputError("the gallery has no face that is clear enough to compare; enrol better photos");
}

NamedFace::Reason name_taken(const std::string& name, std::string_view place) {
  return {Unknown::kNameTaken,
          fmt::format("the name {} went to another face in the {}", name, place)};
}

}  // namespace

void IdentifierOptions::validate() const {
  validate_false_match_rate(false_match_rate);
  if (top < 0) throw InputError("cannot list the nearest {} people", top);
}

Identifier::Identifier(const Gallery& gallery, const FaceReader& reader,
                       const Calibration& calibration, const IdentifierOptions& options)
    : Identifier(checked_people(gallery, reader.encoder(), options), reader, calibration, options) {
}

Identifier::Identifier(EnrolledPeople people, FaceReader reader, const Calibration& calibration,
                       const IdentifierOptions& options)
    : reader_(std::move(reader)),
      names_(std::move(people.names)),
      matcher_(Matcher::for_naming(std::move(people.known), calibration, options.false_match_rate)),
      top_(options.top) {}

std::vector<NamedFace> Identifier::identify(const Image& photo) const {
  return identify(reader_.read(photo));
}

std::vector<NamedFace> Identifier::identify(const PhotoFaces& found) const {
  std::vector<NamedFace> faces;
  for (const Match& match : matcher_.match(found, top_)) {
    const Resemblance& best = match.nearest.front();
    NamedFace face{.face = found.faces[faces.size()],
                   .similarity = best.similarity,
                   .threshold = match.threshold};
    if (match.unknown) {
      face.reason = reason_for(face.face, match);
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

NamedFace::Reason Identifier::reason_for(const Face& face, const Match& match) const {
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

NamedFace AppearanceNamer::name(const Track& track) {
  std::vector<Face> faces{track.face()};
  std::vector<Vector> embeddings{track.embedding()};
  for (const auto& [face, embedding] : track.companions) {
    faces.push_back(face);
    embeddings.push_back(embedding);
  }
  NamedFace named = identifier_.identify(PhotoFaces{faces, stacked(embeddings)}).front();
  if (!named.name) return named;

  // One that ended earlier has its answer already.
  std::map<Index, Index>& frames = frames_[*named.name];
  const auto earlier = frames.lower_bound(track.sightings.front().frame);
  if (earlier != frames.end() && earlier->second <= track.sightings.back().frame) {
    named.reason = name_taken(*std::exchange(named.name, std::nullopt), "frame");
  } else {
    frames[track.sightings.back().frame] = track.sightings.front().frame;
  }
  return named;
}

}  // namespace facespan
