#include "facespan/gallery/search/chains.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/spreading.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"

namespace facespan {
namespace {

// Times the search's false match rate: that of a link, of a face that links lead to, and of a sure
// one.
constexpr double kLinkRateFactor = 10;
constexpr double kFitRateFactor = 3;
constexpr double kSureRateFactor = 0.01;

constexpr double kMostChanceLinks = 5;  // Of a face, however large the gallery.
constexpr double kMostLinkRate = 0.03;
constexpr Index kNearestTried = 10;

// The faces around one person. It looks closely only at those that the name comes near.
class ChainSearch {
 public:
  ChainSearch(const GallerySearch& search, const ChainRules& rules, int person,
              std::span<const FaceId> near)
      : search_(search),
        people_(search.people.known),
        rules_(rules),
        person_(person),
        pool_(unnamed_among(search.gallery, near, people_.templates.cols())),
        places_(pool_.ids.size(), -1) {}

  std::vector<Hit> hits() {
    std::vector<Index> rows;
    for (Index row = 0; row < std::ssize(pool_.ids); ++row) {
      const Probe face = probe(row);
      if (face.embedding.dot(people_.template_for(person_, face)) >=
          rules_.matcher.rule().least_threshold())
        rows.push_back(row);
    }
    take_in(rows);
    if (std::ranges::none_of(faces_, &ChainFace::passes)) return {};
    find_neighbours();

    for (bool has_grown = true; has_grown;) has_grown = extend(spread_name(faces_, links_));
    const std::vector<Reach> reach = spread_name(faces_, links_, fit_test());
    std::vector<Hit> hits;
    for (std::size_t i = 0; i < reach.size(); ++i) {
      if (!reach[i].has_name) continue;
      Hit& hit = hits.emplace_back(std::move(seen_[i].hit));
      hit.is_chained = !faces_[i].passes;
      hit.settles = static_cast<int>(reach[i].settles);
    }
    return hits;
  }

 private:
  struct Seen {
    Index row = 0;
    Hit hit;
    bool has_links = false;
  };

  Probe probe(Index row) const { return {pool_.embeddings.row(row), pool_.taken[row]}; }

  // It grows with the square of how far the two stand out beyond the weakest link.
  float weight_of(VectorView first, VectorView second) const {
    if (first.dot(second) < rules_.least_link) return 0;
    const float excess =
        std::max(search_.calibration.standing(first, second) - rules_.least_standing, 0.0F);
    return excess * excess;
  }

  bool is_someone_elses(const Probe& face, const Label& label, const Ranking& ranking) const {
    const Resemblance& nearest = ranking.front();
    return label.refuses(search_.people.names[person_]) ||
           people_.is_unborn_at(person_, face.taken) ||

           (nearest.person != person_ && !nearest.is_ruled_out &&
            nearest.similarity >= rules_.matcher.rule().least_threshold() &&
            rules_.matcher.compare(face, nearest.person, ranking).passes());
  }

  ChainFace judge(const Probe& face, const Ranking& ranking, Hit& hit) const {
    using enum ChainFace::Known;
    if (is_someone_elses(face, hit.face.label, ranking)) return {.known = kNotTheirs};
    const PairScore score = rules_.matcher.compare(face, person_, ranking);
    hit.similarity = score.similarity;
    hit.threshold = score.threshold;
    const Vector own = people_.template_for(person_, face);
    ChainFace judged{.passes = ranking.front().person == person_ && !ranking.front().is_ruled_out &&
                               score.passes(),
                     .is_clear = hit.face.face.quality.score >= kClearEnough};
    if (judged.passes && judged.is_clear && rules_.sure.matches(face.embedding, own)) {
      judged.known = kTheirs;
      return judged;
    }
    judged.to_person = weight_of(face.embedding, own);
    for (const Resemblance& other : ranking) {
      if (other.person != person_ && !other.is_ruled_out && other.similarity >= rules_.least_link)
        judged.to_others += weight_of(face.embedding, people_.template_for(other.person, face));
    }
    return judged;
  }

  void take_in(const std::vector<Index>& rows) {
    std::vector<FaceId> ids;
    std::vector<When> taken;
    for (const Index row : rows) {
      ids.push_back(pool_.ids[row]);
      taken.push_back(pool_.taken[row]);
    }
    std::vector<StoredFace> stored = search_.gallery.faces(ids);
    const std::vector<Ranking> rankings =
        people_.rank(pool_.embeddings(rows, Eigen::placeholders::all), taken);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      places_[rows[i]] = static_cast<int>(seen_.size());
      Seen& seen = seen_.emplace_back(Seen{rows[i], {std::move(stored[i])}});
      const Probe face = probe(rows[i]);
      faces_.push_back(judge(face, rules_.matcher.past_mistakes(rankings[i], face), seen.hit));
    }
  }

  // By the person's looks together with those of the faces that have got their name.
  FitTest fit_test() const {
    LookGatherer gathered;
    for (const auto look : people_.looks[person_].means().rowwise()) gathered.add(look);
    if (gathered.count() == 0) gathered.add(people_.templates.row(person_));
    return [this, gathered](std::span<const int> fresh, std::vector<int> reached) mutable {
      for (const int face : fresh) gathered.add(pool_.embeddings.row(seen_[face].row));
      const Looks looks = gathered.looks();
      std::erase_if(reached, [&](int face) {
        const auto embedding = pool_.embeddings.row(seen_[face].row);
        return !rules_.fit.matches(embedding, looks.template_for(embedding, {}));
      });
      return reached;
    };
  }

  // The sure faces seek none, as they may be thousands and would find only each other.
  void find_neighbours() {
    std::vector<Index> asking;
    for (Index row = 0; row < std::ssize(places_); ++row) {
      if (places_[row] < 0 || faces_[places_[row]].known == ChainFace::Known::kNothing)
        asking.push_back(row);
    }
    const std::vector<Ranking> nearest = nearest_people(
        pool_.embeddings, pool_.embeddings(asking, Eigen::placeholders::all), kNearestTried + 1);
    neighbours_.resize(places_.size());
    for (std::size_t i = 0; i < asking.size(); ++i) {
      for (const Resemblance& other : nearest[i]) {
        if (other.person == asking[i] || other.similarity < rules_.least_link) continue;
        neighbours_[asking[i]].insert(other.person);
        neighbours_[other.person].insert(asking[i]);
      }
    }
  }

  // Adds the links of the faces that the name has come near. Returns whether there were any.
  bool extend(std::span<const Reach> reach) {
    std::vector<std::tuple<Index, Index, float>> found;
    std::set<Index> fresh;
    for (std::size_t i = 0; i < reach.size(); ++i) {
      if (!reach[i].is_near || std::exchange(seen_[i].has_links, true)) continue;
      const Index row = seen_[i].row;
      for (const Index other : neighbours_[row]) {
        if (places_[other] >= 0 && seen_[places_[other]].has_links) continue;
        const float weight = weight_of(pool_.embeddings.row(row), pool_.embeddings.row(other));
        if (weight == 0) continue;
        found.emplace_back(row, other, weight);
        if (places_[other] < 0) fresh.insert(other);
      }
    }
    take_in({fresh.begin(), fresh.end()});
    for (const auto& [row, other, weight] : found) {
      const StoredFace& first = seen_[places_[row]].hit.face;
      if (first.span || first.media != seen_[places_[other]].hit.face.media)
        links_.push_back({places_[row], places_[other], weight});
    }
    return !found.empty();
  }

  const GallerySearch& search_;
  const KnownPeople& people_;
  const ChainRules& rules_;
  int person_;

  UnnamedFaces pool_;
  std::vector<std::set<Index>> neighbours_;  // Of each row of the pool.
  std::vector<int> places_;                  // Of each row among those below, or -1.
  std::vector<Seen> seen_;
  std::vector<ChainFace> faces_;
  std::vector<ChainLink> links_;
};

}  // namespace

ChainRules::ChainRules(const GallerySearch& search, double rate)
    : matcher(Matcher::for_pairs(search.people.known, search.calibration, rate)),
      sure(MatchRule::for_pairs(search.calibration, kSureRateFactor * rate)),
      fit(MatchRule::for_pairs(search.calibration, std::min(kFitRateFactor * rate, 0.5))),
      link_rate(std::min({kLinkRateFactor * rate, kMostLinkRate,
                          kMostChanceLinks / std::max<double>(count_faces(search.gallery), 1)})),
      least_standing(static_cast<float>(normal_score(link_rate))),
      least_link(MatchRule::for_pairs(search.calibration, link_rate).least_threshold()) {}

std::vector<Hit> follow_chains(const GallerySearch& search, const ChainRules& rules, int person,
                               std::span<const FaceId> near) {
  return ChainSearch(search, rules, person, near).hits();
}

}  // namespace facespan
