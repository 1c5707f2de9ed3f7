#include "facespan/tasks/faces/sparing.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/consents.h"
#include "facespan/gallery/store/faces.h"

namespace facespan {
namespace {

// A face without a name is hidden if it passes for a person to hide at one of these false match
// rates. An unclear face says less of who it is, and so gets more of the doubt.
constexpr double kHidingRate = 0.01;
constexpr double kUnclearHidingRate = 0.15;

// For the person whom the face is most like. That says the more, the more people there are.
double rate_for_nearest(const EnrolledPeople& people) {
  return std::clamp(0.003 * static_cast<double>(people.names.size()), kHidingRate, 0.08);
}

bool lies_on(const Mask& mask, const StoredFace& stored) {
  return (!stored.span || mask.is_in({stored.time - 0.01, stored.time + 0.01})) &&
         overlap(mask.box_at(stored.time), stored.face.box) >= kSameFace;
}

}  // namespace

std::vector<std::string> listed_people(const Gallery& gallery, const IdentifyOptions& options) {
  std::vector<std::string> names =
      options.agreed ? people_who_agreed(gallery) : std::vector<std::string>();
  for (const std::string& name : options.hide.empty() ? options.keep : options.hide)
    names.push_back(gallery.person(name).name);
  return names;
}

Sparing::Sparing(Engine& engine, const IdentifyOptions& options)
    : people_(engine.people()),
      same_track_(MatchRule::for_pairs(*engine.calibration(), kSameTrackRate)),
      usual_(MatchRule::for_pairs(engine.calibration()->lenient(), kHidingRate)),
      for_nearest_(
          MatchRule::for_pairs(engine.calibration()->lenient(), rate_for_nearest(*people_))),
      for_unclear_(MatchRule::for_pairs(engine.calibration()->lenient(), kUnclearHidingRate)) {
  names_ = listed_people(*engine.gallery(), options);
  for (const std::string& name : options.hide) {
    const std::optional<int> person = people_->number_of(name);
    if (!person) throw InputError("no face of {} is clear enough to hide them by", name);
    hidden_.push_back(*person);
  }
}

bool Sparing::resembles(const FaceResult& face, int person) const {
  if (face.embedding.size() == 0) return true;
  const KnownPeople& people = people_->known;
  const MatchRule& if_clear =
      person == people.rank(face.embedding).front().front().person ? for_nearest_ : usual_;
  return (face.face.quality.score >= kClearEnough ? if_clear : for_unclear_)
      .matches(face.embedding, people.template_for(person, {face.embedding}));
}

void Sparing::judge(const FaceResult& face, std::span<const Label> labels, Mask mask,
                    Masks& masks) const {
  using enum Mask::Reason;
  const auto shows = [&](const std::string& name) {
    return (std::ranges::count(names_, name) > 0) == hidden_.empty();
  };
  const auto is_refused = [&](const std::string& name) {
    return std::ranges::any_of(labels, [&](const Label& label) { return label.refuses(name); });
  };
  const auto add = [&](bool is_visible, Mask::Reason reason) {
    mask.reason = reason;
    (is_visible ? masks.visible : masks.hidden).push_back(mask);
  };

  // A face that was enrolled under two names is hidden if either is.
  for (const Label& label : labels) {
    if (label.name && (!mask.name || shows(*mask.name))) mask.name = label.name;
  }
  const std::optional<std::string> guess = face.identity ? face.identity->name : std::nullopt;
  if (mask.name) {
    add(shows(*mask.name), kLabelled);
  } else if (std::ranges::count(labels, FaceState::kNotAFace, &Label::state) > 0) {
    add(true, kNotAFace);
  } else if (guess && !is_refused(*guess)) {
    mask.name = guess;
    add(shows(*guess), kRecognised);
  } else if (std::ranges::any_of(hidden_, [&](int person) {
               return !is_refused(people_->names[person]) && resembles(face, person);
             })) {
    add(false, kResembles);
  } else {
    add(!hidden_.empty(), guess ? kLabelled : face.identity ? kUnknown : kChosen);
  }
}

Masks Sparing::sort(const Recalled& recalled, std::span<const FaceResult> faces,
                    std::vector<Mask> masks) const {
  const auto& [stored, embeddings, taken] = recalled;
  std::vector<std::vector<Label>> labels(faces.size());
  Masks sorted;
  for (Index row = 0; row < std::ssize(stored); ++row) {
    const StoredFace& one = stored[row];
    const auto fit = [&](const Mask& mask) {
      return lies_on(mask, one) ? overlap(mask.box_at(one.time), one.face.box) : 0;
    };
    const auto best = std::ranges::max_element(masks, {}, fit);
    const bool is_found = best != masks.end() && fit(*best) > 0;
    for (Index i = 0; i < std::ssize(faces); ++i) {
      // This search may cut an appearance into other tracks than the scan did.
      const bool is_same_track = one.span && embeddings.size() > 0 && masks[i].is_in(*one.span) &&
                                 same_track_.matches(faces[i].embedding, embeddings.row(row));
      if ((is_found && i == best - masks.begin()) || is_same_track) labels[i].push_back(one.label);
    }
    if (is_found || one.label.state == FaceState::kNotAFace) continue;
    const FaceResult missed{
        .face = one.face,
        .embedding = embeddings.size() > 0 ? Vector(embeddings.row(row)) : Vector()};
    judge(missed, {&one.label, 1},
          {.box = one.face.box,
           .time = one.span ? std::optional(one.time) : std::nullopt,
           .span = one.span},
          sorted);
  }
  for (std::size_t i = 0; i < faces.size(); ++i)
    judge(faces[i], labels[i], std::move(masks[i]), sorted);
  return sorted;
}

}  // namespace facespan
