#include "facespan/face/matcher.h"

#include <cmath>
#include <map>

namespace facespan {
namespace {

std::vector<float> similarities_in(const Ranking& ranking) {
  std::vector<float> similarities(ranking.size());
  std::ranges::transform(ranking, similarities.begin(), &Resemblance::similarity);
  return similarities;
}

// Each known face is a stranger to everyone else in the gallery. These are the leads that a sample
// of them have against those others.
std::vector<float> own_leads(const LabelledEmbeddings& known, const Portraits& portraits) {
  constexpr Index kMostPeople = 1000;
  constexpr Index kMostFacesEach = 3;

  const std::vector<std::vector<Index>> rows = known.rows_by_person();
  std::vector<Index> sample;
  for (Index person = 0; person < portraits.size(); person += 1 + portraits.size() / kMostPeople) {
    const Index count = std::min(std::ssize(rows[person]), kMostFacesEach);
    for (Index i = 0; i < count; ++i)
      sample.push_back(rows[person][i * rows[person].size() / count]);
  }

  std::vector<float> leads;
  for (Ranking& others :
       portraits.nearest(known.embeddings(sample, Eigen::placeholders::all), kCrowd + 1)) {
    const int own = known.people[sample[leads.size()]];
    std::erase_if(others, [&](const Resemblance& one) { return one.person == own; });
    leads.push_back(lead(similarities_in(others)));
  }
  return leads;
}

// How much further the gallery's people lead among each other than the calibration's strangers do.
float tightening(const LabelledEmbeddings& known, const Portraits& portraits,
                 const Calibration& calibration) {
  const Index people = portraits.size();
  if (people < 3) return 0;
  const auto expected = [&](double rate) {
    return calibration.lead_threshold(people - 1, std::ssize(known.people) > people, rate);
  };
  // As far into the tail as leaves three people beyond, so that one pair of twins, or one person
  // under two names, does not set the threshold for everyone.
  const double rate = std::clamp(3.0 / people, 0.05, 0.5);
  const float noise = (expected(0.1) - expected(0.5)) / (2 * std::sqrt(static_cast<float>(people)));
  return std::max(quantile(own_leads(known, portraits), 1 - rate) - expected(rate) - noise, 0.0F);
}

}  // namespace

Matcher::Matcher(const LabelledEmbeddings& known, const Calibration& calibration,
                 double false_match_rate)
    : portraits_(known, calibration.stretch),
      lead_threshold_(calibration.lead_threshold(portraits_.size(),
                                                 std::ssize(known.people) > portraits_.size(),
                                                 false_match_rate) +
                      tightening(known, portraits_, calibration)) {}

Match Matcher::judge(Ranking ranking, int nearest) const {
  const float threshold = similarity_at(lead_threshold_ + crowding(similarities_in(ranking)));
  const bool named = ranking.front().similarity >= threshold;
  ranking.resize(std::clamp<Index>(nearest, 1, std::ssize(ranking)));
  return {std::move(ranking), threshold, named};
}

std::vector<Match> Matcher::match(MatrixView faces, int nearest) const {
  const std::vector<Ranking> rankings = portraits_.nearest(faces, std::max<Index>(nearest, kCrowd));
  std::vector<Match> matches(faces.rows());
  std::map<int, Match*> holders;
  for (Index face = 0; face < faces.rows(); ++face) {
    Match& match = matches[face] = judge(rankings[face], nearest);
    if (!match.named) continue;
    const Resemblance& best = match.nearest.front();
    Match*& holder = holders[best.person];
    if (holder && holder->nearest.front().similarity >= best.similarity) {
      match.named = false;
    } else {
      if (holder) holder->named = false;
      holder = &match;
    }
  }
  return matches;
}

}  // namespace facespan
