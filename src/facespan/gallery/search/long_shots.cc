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

}  // namespace

std::map<std::string, std::vector<Hit>> long_shots(const GallerySearch& search) {
  const auto& [gallery, people, calibration] = search;
  const double unnamed = std::max<double>(overview(gallery).unnamed, 1);
  const double rate = std::min(kWrongQuestionsEach / unnamed, kLongestShot);
  if (rate < kAskingRate / 3 || people.names.empty()) return {};
  // A user is the judge here, so small children are not held to their stricter thresholds.
  const MatchRule rule = MatchRule::for_pairs(calibration.lenient(), rate);

  std::map<std::string, std::vector<Hit>> hits;
  for_each_unnamed_batch(gallery, people.known.templates.cols(), [&](const UnnamedFaces& batch) {
    const std::vector<Ranking> rankings = people.known.rank(batch.embeddings, batch.taken);
    for (Index row = 0; row < std::ssize(batch.ids); ++row) {
      const auto nearest = std::ranges::find_if(rankings[row], [&](const Resemblance& one) {
        const std::string& name = people.names[one.person];
        return !one.is_ruled_out && !batch.labels[row].refuses(name) &&
               !shares_photo_with(gallery, batch.ids[row], name);
      });
      if (nearest == rankings[row].end()) continue;
      const Probe face{batch.embeddings.row(row), batch.taken[row]};
      const PairScore score =
          rule.compare(face.embedding, people.known.template_for(nearest->person, face));
      if (!score.passes()) continue;
      hits[people.names[nearest->person]].push_back(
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
