#include "facespan/gallery/search/long_shots.h"

#include "facespan/gallery/search/hits.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"

namespace facespan {
namespace {

// If all the unnamed faces were strangers', so many would be asked about for each person.
constexpr double kWrongQuestionsEach = 1;
constexpr double kLongestShot = 0.05;

// In standard deviations. With less of a lead over the next person, a question is mostly wrong.
constexpr float kLeastQuestionLead = 0.5F;

struct LongShot {
  int person = 0;
  float standing = -INFINITY;
  float lead = 0;
};

// By standing, and not by similarity: a baby is most similar to whoever else has a baby's photo.
LongShot best_shot(const GallerySearch& search, const Probe& face, const Ranking& ranking,
                   const std::function<bool(const std::string&)>& may_be) {
  LongShot best;
  float next = -INFINITY;
  for (const Resemblance& one : ranking) {
    if (one.is_ruled_out || !may_be(search.people.names[one.person])) continue;
    const float standing = search.calibration.standing(
        face.embedding, search.people.known.template_for(one.person, face));
    next = std::max(next, std::min(standing, best.standing));
    if (standing > best.standing) best = {one.person, standing};
  }
  best.lead = best.standing - next;
  return best;
}

}  // namespace

std::map<std::string, std::vector<Hit>> long_shots(const GallerySearch& search) {
  const Gallery& gallery = search.gallery;
  const KnownPeople& people = search.people.known;
  const double unnamed = std::max<double>(overview(gallery).unnamed, 1);
  const double rate = std::min(kWrongQuestionsEach / unnamed, kLongestShot);
  if (rate < kAskingRate || search.people.names.empty()) return {};
  const MatchRule rule = MatchRule::for_pairs(search.calibration, rate);

  std::map<std::string, std::vector<Hit>> hits;
  for_each_unnamed_batch(gallery, people.templates.cols(), [&](const UnnamedFaces& batch) {
    const std::vector<Ranking> rankings = people.rank(batch.embeddings, batch.taken);
    for (Index row = 0; row < std::ssize(batch.ids); ++row) {
      const Probe face{batch.embeddings.row(row), batch.taken[row]};
      const LongShot shot = best_shot(search, face, rankings[row], [&](const std::string& name) {
        return !batch.labels[row].refuses(name) &&
               !shares_photo_with(gallery, batch.ids[row], name);
      });
      if (!std::isfinite(shot.standing) || shot.lead < kLeastQuestionLead) continue;
      const PairScore score = rule.compare(face.embedding, people.template_for(shot.person, face));
      if (score.passes())
        hits[search.people.names[shot.person]].push_back(
            {gallery.face(batch.ids[row]), score.similarity, score.threshold});
    }
  });
  for (auto& [name, theirs] : hits) {
    const Refusals refusals(gallery, name);
    std::erase_if(theirs,
                  [&](const Hit& hit) { return refusals.rule_out(hit.face.id, hit.similarity); });
    rank_one_per_photo(theirs);
  }
  return hits;
}

}  // namespace facespan
