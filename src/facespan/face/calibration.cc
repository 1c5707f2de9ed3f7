#include "facespan/face/calibration.h"

#include <cmath>
#include <numbers>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/random.h"
#include "facespan/face/portraits.h"

namespace facespan {
namespace {

// Larger trial galleries would leave too few strangers among 40 people, and show too few of the
// look-alikes that a real gallery of that size has.
constexpr Index kLargestTrialGallery = 16;
constexpr Index kLeadsPerSize = 100'000;
constexpr float kMostStretch = 1.6F;

using PersonRows = std::vector<std::vector<Index>>;

// How many standard deviations above its mean a normal variable lies with the chance `rate`.
double normal_score(double rate) {
  double low = -10;
  double high = 10;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > rate ? low : high) = middle;
  }
  return low;
}

// The same for a logistic variable. A lead is a best of many, so its tail is longer than normal.
double logistic_score(double rate) { return std::log((1 - rate) / rate); }

float extrapolate(const Tail& tail, double rate, double (*score)(double)) {
  const double step = (score(rate) - score(0.1)) / (score(0.01) - score(0.1));
  return std::lerp(tail.tenth, tail.hundredth, static_cast<float>(step));
}

Tail tail_of(const std::vector<float>& scores) {
  return {quantile(scores, 0.9), quantile(scores, 0.99)};
}

// Strangers' leads in random galleries of `size` people. `similarities` has a row for each face,
// and `columns` lists for each person the columns that may stand for them.
Tail trial_leads(const Matrix& similarities, const PersonRows& faces, const PersonRows& columns,
                 Index size) {
  Random random = random_stream(0, size);
  std::vector<float> leads;
  std::vector<Index> gallery(size);
  std::vector<float> scores(size);
  while (std::ssize(leads) < kLeadsPerSize) {
    const std::vector<Index> order = permutation(std::ssize(faces), random);
    for (Index i = 0; i < size; ++i) {
      gallery[i] = columns[order[i]][random() % columns[order[i]].size()];
    }
    for (const Index stranger : std::span(order).subspan(size)) {
      const Index face = faces[stranger][random() % faces[stranger].size()];
      for (Index i = 0; i < size; ++i) scores[i] = similarities(face, gallery[i]);
      leads.push_back(lead(scores));
    }
  }
  return tail_of(leads);
}

std::vector<Tail> leads_by_size(const Matrix& similarities, const PersonRows& faces,
                                const PersonRows& columns) {
  std::vector<Tail> tails(std::min(std::ssize(faces) / 2, kLargestTrialGallery) - 1);
  parallel_for(std::ssize(tails),
               [&](Index i) { tails[i] = trial_leads(similarities, faces, columns, i + 2); });
  return tails;
}

// The stretch of a typical person here, which is as far as this set can vouch for.
float typical_stretch(const LabelledEmbeddings& faces, float centre) {
  const Stretch unbounded{centre, kMostStretch};
  const Portraits portraits(faces, unbounded);
  std::vector<float> factors;
  for (const auto mean : portraits.means().rowwise()) {
    factors.push_back(unbounded.factor(mean.squaredNorm()));
  }
  return quantile(factors, 0.5);
}

}  // namespace

Calibration Calibration::fit(const LabelledEmbeddings& faces, const std::string& source) {
  const PersonRows rows = faces.rows_by_person();
  if (std::ssize(rows) < kLeastPeople) {
    throw InputError("a calibration needs faces of at least {} people, and {} gives {}",
                     kLeastPeople, source, rows.size());
  }
  const Matrix similarities = faces.embeddings * faces.embeddings.transpose();
  std::vector<float> strangers;
  std::vector<float> same;
  for (Index i = 0; i < similarities.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      (faces.people[i] == faces.people[j] ? same : strangers).push_back(similarities(i, j));
    }
  }
  if (!similarities.allFinite() || quantile(strangers, 0.99) > 1 - 1e-5F ||
      faces.embeddings.isZero()) {
    throw InputError("the encoder does not tell the people of {} apart at all", source);
  }

  Calibration result{.source = source, .people = static_cast<int>(rows.size())};
  const Tail tail = tail_of(strangers);
  result.pairs = {closeness(tail.tenth), closeness(tail.hundredth)};
  const auto passing = std::ranges::count_if(same, [&](float one) { return one > tail.hundredth; });
  result.separation = same.empty() ? 0 : static_cast<float>(passing) / same.size();
  const float centre = quantile(strangers, 0.5);
  result.stretch = {centre, typical_stretch(faces, centre)};

  PersonRows own_column;
  for (Index person = 0; person < std::ssize(rows); ++person) own_column.push_back({person});
  result.leads_with_one_photo = leads_by_size(similarities, rows, rows);
  result.leads_with_all_photos = leads_by_size(
      Portraits(faces, result.stretch).similarities(faces.embeddings), rows, own_column);
  return result;
}

float Calibration::pair_threshold(double rate) const {
  return similarity_at(extrapolate(pairs, rate, normal_score));
}

float Calibration::lead_threshold(Index gallery_people, bool several_photos, double rate) const {
  if (gallery_people == 1) return closeness(pair_threshold(rate));
  const auto threshold = [&](const std::vector<Tail>& tails) {
    return extrapolate(tails.at(std::min(gallery_people - 2, std::ssize(tails) - 1)), rate,
                       logistic_score);
  };
  const float with_one = threshold(leads_with_one_photo);
  return several_photos ? std::max(with_one, threshold(leads_with_all_photos)) : with_one;
}

void validate_false_match_rate(double rate) {
  const bool in_range = rate >= 1e-9 && rate <= 0.5;
  if (!in_range) {
    throw InputError(
        "the false match rate is {}, but must be a fraction from 1e-9 to 0.5; "
        "for 1 %, give 0.01",
        rate);
  }
}

}  // namespace facespan
