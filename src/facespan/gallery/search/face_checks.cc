#include "facespan/gallery/search/face_checks.h"

#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

// A face is unlike a person's others if this share of strangers would be as like them.
constexpr double kUnlikeRate = 0.05;

// A kind of face that lies nearer to the cohort, as a share of the widest spacing, is one that the
// encoder hardly tells apart. A newborn stands out little from other babies, so such a face
// is a stray only if this share of all kinds of strangers would be as like the person too.
constexpr float kLeastTellingSpacing = 0.75F;
constexpr double kUnlikeRateOfAll = 0.2;

// Low, so that a large enrolment does not bury the real mistakes under look-alikes.
constexpr double kMisfiledRate = 0.001;

// A fainter likeness to someone else counts too, if that to the face's own person is so many
// standard deviations fainter still.
constexpr double kFaintRate = 0.01;
constexpr double kFaintRateInAll = 0.3;
constexpr float kLeastLead = 1.5F;

// Someone whose mean is so many times as far from a face as its own person has no nearer look.
constexpr float kSafeLead = 1.6F;

struct OwnFaces {
  std::vector<FaceId> ids;
  std::vector<Probe> faces;
  LookGatherer looks;

  OwnFaces(const GallerySearch& search, int person)
      : looks(search.people.known.looks[person].born()) {
    for_each_named_embedding(search.gallery, search.people.keys[person],
                             [&](const NamedEmbedding& face) {
                               ids.push_back(face.id);
                               faces.push_back({face.embedding, face.taken});
                               looks.add(face.embedding, face.taken);
                             });
    looks.settle();
  }
};

// What is left of a doubt after all that users have said of its face.
std::optional<LabelChecks::Doubt> unsettled(const Gallery& gallery, LabelChecks::Doubt doubt,
                                            bool is_odd) {
  const auto has_cause = [&] { return doubt.looks_like || doubt.is_before_birth || is_odd; };
  if (!has_cause()) return std::nullopt;
  const Label label = label_of(gallery, doubt.face);
  if (doubt.looks_like && label.refuses(*doubt.looks_like)) doubt.looks_like.reset();
  return has_cause() && !label.confirmed ? std::optional(std::move(doubt)) : std::nullopt;
}

}  // namespace

// With the person's other faces, if there are any.
struct FaceChecker::Fit {
  Vector own;
  float similarity = -1;
  bool is_stray = false;
};

FaceChecker::FaceChecker(const GallerySearch& search)
    : search_(search),
      people_(search.people.known),
      matcher_(Matcher::for_naming(people_, search.calibration, kMisfiledRate)),
      lenient_(search.calibration.lenient()),
      least_similarity_(MatchRule::for_pairs(lenient_, kUnlikeRateOfAll).least_threshold()),

      surely_fitting_(similarity_at(lenient_.ratio(kUnlikeRate) * kLeastTellingSpacing *
                                    kLeastTellingSpacing * lenient_.widest_spacing)),
      least_own_(normal_score(kUnlikeRate)),
      least_other_(
          normal_score(std::min(kFaintRate, kFaintRateInAll / search.people.names.size()))) {}

FaceChecker::Fit FaceChecker::fit_of(const Probe& face, const Looks& others) const {
  Fit fit{others.template_for(face.embedding, face.taken)};
  fit.similarity = face.embedding.dot(fit.own);
  fit.is_stray =
      fit.similarity < surely_fitting_ && lenient_.standing(face.embedding, fit.own) < least_own_ &&
      !others.is_unseen_at(face.taken) &&
      (fit.similarity < least_similarity_ || lenient_.spacing(face.embedding, face.embedding) >
                                                 kLeastTellingSpacing * lenient_.widest_spacing);
  return fit;
}

std::optional<int> FaceChecker::likelier_owner(const Probe& face, const Fit& fit,
                                               Ranking others) const {
  others = matcher_.past_mistakes(people_.refined(std::move(others), face), face);
  const auto [person, similarity, is_ruled_out] = others.front();
  if (is_ruled_out || similarity <= fit.similarity) return std::nullopt;
  if (matcher_.judge(face, others).unknown != Unknown::kNoMatch) return person;
  const Vector other = people_.template_for(person, face);
  const bool leads = fit.own.size() > 0 &&
                     search_.calibration.standing(face.embedding, other) > least_other_ &&
                     lenient_.standing(face.embedding, other) >
                         lenient_.standing(face.embedding, fit.own) + kLeastLead;
  return leads ? std::optional(person) : std::nullopt;
}

void FaceChecker::check(int person, const std::function<bool(FaceId)>& wanted,
                        std::vector<Suspect>& suspects, Alarms& alarms) const {
  const std::vector<std::string>& names = search_.people.names;
  const OwnFaces own(search_, person);
  std::vector<std::size_t> rows;
  std::vector<Vector> embeddings;
  for (std::size_t row = 0; row < own.ids.size(); ++row) {
    if (!wanted(own.ids[row])) continue;
    rows.push_back(row);
    embeddings.push_back(own.faces[row].embedding);
  }
  std::vector<Ranking> near =
      nearest_people(people_.templates, stacked(embeddings), KnownPeople::kShortlist);

  std::optional<int> owner;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const FaceId id = own.ids[rows[i]];
    const Probe& face = own.faces[rows[i]];
    const Fit fit =
        own.ids.size() < 2 ? Fit() : fit_of(face, own.looks.looks_without(face.embedding));
    // Of two photos that disagree, the first is taken to be right, unless it is someone else's.
    const bool is_odd = fit.is_stray && (own.ids.size() > 2 || (rows[i] == 1 && !owner));
    const bool is_early = people_.is_unborn_at(person, face.taken);

    std::erase_if(near[i], [&](const Resemblance& one) { return one.person == person; });
    const float alarm = similarity_at(kSafeLead * distance_at(fit.similarity));
    const bool is_contested = !near[i].empty() && near[i].front().similarity >= alarm;
    alarms[id] = is_contested || fit.is_stray || is_early ? kAlwaysInDoubt : alarm;
    owner = is_contested ? likelier_owner(face, fit, std::move(near[i])) : std::nullopt;

    const LabelChecks::Doubt doubt{id, owner ? std::optional(names[*owner]) : std::nullopt,
                                   is_early};
    if (const auto open = unsettled(search_.gallery, doubt, is_odd))
      suspects.push_back({*open, names[person], fit.is_stray || is_early});
  }
}

}  // namespace facespan
