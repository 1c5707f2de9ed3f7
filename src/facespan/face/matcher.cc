#include "facespan/face/matcher.h"

#include <cmath>
#include <map>
#include <numeric>

namespace facespan {
namespace {

// Each known face is a stranger to everyone else in the gallery. These are the leads that a sample
// of them have against those others.
std::vector<float> own_leads(const LabelledEmbeddings& known, const Portraits& portraits) {
  constexpr Index kMostPeople = 1000;
  constexpr Index kMostFacesEach = 3;
  constexpr Index kBatch = 256;
  const std::vector<std::vector<Index>> rows = known.rows_by_person();
  std::vector<Index> sample;
  for (Index person = 0; person < portraits.size(); person += 1 + portraits.size() / kMostPeople) {
    const Index count = std::min(std::ssize(rows[person]), kMostFacesEach);
    for (Index i = 0; i < count; ++i)
      sample.push_back(rows[person][i * rows[person].size() / count]);
  }

  std::vector<float> leads;
  for (Index first = 0; first < std::ssize(sample); first += kBatch) {
    const auto batch =
        std::span(sample).subspan(first, std::min(kBatch, std::ssize(sample) - first));
    Matrix similarities = portraits.similarities(known.embeddings(batch, Eigen::placeholders::all));
    for (Index i = 0; i < similarities.rows(); ++i) {
      auto row = similarities.row(i);
      std::swap(row(known.people[batch[i]]), row(row.size() - 1));
      leads.push_back(lead(std::span(row.data(), row.size() - 1)));
    }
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

Match Matcher::judge(VectorView similarities, int nearest) const {
  std::vector<int> people(similarities.size());
  std::iota(people.begin(), people.end(), 0);
  const auto last = people.begin() + std::clamp<Index>(nearest, 1, similarities.size());
  std::ranges::partial_sort(people, last, {},
                            [&](int person) { return std::pair(-similarities(person), person); });
  Match match;
  for (const int person : std::span(people.begin(), last)) {
    match.nearest.push_back({person, similarities(person)});
  }
  match.threshold = similarity_at(lead_threshold_ +
                                  crowding(std::span(similarities.data(), similarities.size())));
  match.named = match.nearest.front().similarity >= match.threshold;
  return match;
}

std::vector<Match> Matcher::match(MatrixView faces, int nearest) const {
  if (faces.rows() == 0) return {};
  const Matrix similarities = portraits_.similarities(faces);
  std::vector<Match> matches(faces.rows());
  std::map<int, Match*> holders;
  for (Index face = 0; face < faces.rows(); ++face) {
    Match& match = matches[face] = judge(similarities.row(face), nearest);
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
