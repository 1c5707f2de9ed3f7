#include "facespan/gallery/search/identifier.h"

#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

Identity::Reason name_taken(const std::string& name, std::string_view place) {
  return {Unknown::kNameTaken,
          fmt::format("the name {} went to another face in the {}", name, place)};
}

}  // namespace

Identifier::Identifier(std::shared_ptr<const EnrolledPeople> people, const Calibration& calibration,
                       double rate, int top)
    : people_(std::move(people)),
      matcher_(Matcher::for_naming(people_->known, calibration, rate)),
      top_(top) {}

std::vector<Identity> Identifier::identify(const PhotoFaces& found, const When& taken) const {
  if (people_->names.empty()) {
    return {found.faces.size(),
            Identity{.reason = {{Unknown::kNoMatch, "the gallery has nobody to compare it with"}},
                     .threshold = 1}};
  }
  std::vector<Identity> faces;
  for (const Match& match : matcher_.match(found, taken, top_)) {
    const Resemblance& best = match.nearest.front();
    Identity face{.similarity = best.similarity, .threshold = match.threshold};
    if (match.unknown) {
      face.reason = reason_for(found.faces[faces.size()], match);
    } else {
      face.name = people_->names[best.person];
    }
    for (const Resemblance& other : match.nearest | std::views::take(top_)) {
      face.top.push_back({people_->names[other.person], other.similarity});
    }
    faces.push_back(std::move(face));
  }
  return faces;
}

Identity::Reason Identifier::reason_for(const Face& face, const Match& match) const {
  const auto name = [&](int rank) { return people_->names[match.nearest[rank].person]; };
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

Identity Identifier::identify(const Track& track, const When& taken) const {
  std::vector<Face> faces{track.face()};
  std::vector<Vector> embeddings{track.embedding()};
  for (const auto& [face, embedding] : track.bystanders) {
    faces.push_back(face);
    embeddings.push_back(embedding);
  }
  return identify(PhotoFaces{faces, stacked(embeddings)}, taken).front();
}

void apply_labels(std::span<const Label> labels, Identity& identity) {
  const auto is_refused = [&](const Label& label) { return label.refuses(*identity.name); };
  const auto has_name = [](const Label& label) { return label.name.has_value(); };
  // One that was enrolled under two names keeps whichever of them it was taken for.
  auto named =
      identity.name ? std::ranges::find(labels, identity.name, &Label::name) : labels.end();
  if (named == labels.end()) named = std::ranges::find_if(labels, has_name);
  if (named != labels.end()) {
    identity.name = named->name;
    identity.reason.reset();
    identity.is_labelled = true;
  } else if (identity.name && std::ranges::any_of(labels, is_refused)) {
    identity.reason = {Unknown::kNoMatch, fmt::format("it was said not to be {}",
                                                      *std::exchange(identity.name, std::nullopt))};
  }
}

void apply_labels(std::span<const std::vector<Label>> labels, std::span<Identity> faces) {
  std::set<std::string> given;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    apply_labels(labels[i], faces[i]);
    if (faces[i].is_labelled) given.insert(*faces[i].name);
  }
  for (Identity& face : faces) {
    if (face.name && !face.is_labelled && given.contains(*face.name))
      face.reason = name_taken(*std::exchange(face.name, std::nullopt), "photo");
  }
}

Identity AppearanceNamer::name(const Track& track, std::span<const Label> labels) {
  Identity named = identifier_.identify(track, taken_);
  apply_labels(labels, named);
  if (!named.name) return named;

  // One that ended earlier has its answer already.
  std::map<Index, Index>& frames = frames_[*named.name];
  const auto earlier = frames.lower_bound(track.detections.front().frame);
  if (!named.is_labelled && earlier != frames.end() &&
      earlier->second <= track.detections.back().frame) {
    named.reason = name_taken(*std::exchange(named.name, std::nullopt), "frame");
  } else {
    frames[track.detections.back().frame] = track.detections.front().frame;
  }
  return named;
}

}  // namespace facespan
