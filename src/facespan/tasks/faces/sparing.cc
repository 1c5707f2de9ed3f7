#include "facespan/tasks/faces/sparing.h"

#include "facespan/face/describe/quality.h"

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

}  // namespace

Sparing::Sparing(Engine& engine, const IdentifyOptions& options)
    : people_(engine.people()),
      usual_(MatchRule::for_pairs(engine.calibration()->lenient(), kHidingRate)),
      for_nearest_(
          MatchRule::for_pairs(engine.calibration()->lenient(), rate_for_nearest(*people_))),
      for_unclear_(MatchRule::for_pairs(engine.calibration()->lenient(), kUnclearHidingRate)) {
  for (const std::string& name : options.keep.empty() ? options.hide : options.keep)
    names_.push_back(engine.gallery()->person(name).name);
  for (const std::string& name : options.hide) {
    const std::optional<int> person = people_->number_of(name);
    if (!person) throw InputError("no face of {} is clear enough to hide them by", name);
    hidden_.push_back(*person);
  }
}

bool Sparing::spares(const FaceResult& identified, VectorView embedding) const {
  const std::optional<std::string>& name = identified.identity->name;
  const bool is_listed = std::ranges::count(names_, name) > 0;
  if (hidden_.empty()) return is_listed;
  if (name) return !is_listed;

  const Matrix& templates = people_->known.templates;
  const int nearest = nearest_people(templates, embedding, 1).front().front().person;
  return std::ranges::none_of(hidden_, [&](int person) {
    const MatchRule& if_clear = person == nearest ? for_nearest_ : usual_;
    const bool is_clear = identified.face.quality.score >= kClearEnough;
    return (is_clear ? if_clear : for_unclear_).matches(embedding, templates.row(person));
  });
}

}  // namespace facespan
