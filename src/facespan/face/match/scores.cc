#include "facespan/face/match/scores.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "facespan/learn/loops.h"

namespace facespan {

std::vector<std::vector<Index>> LabelledEmbeddings::rows_by_person() const {
  std::vector<std::vector<Index>> rows(people.empty() ? 0 : std::ranges::max(people) + 1);
  for (Index row = 0; row < std::ssize(people); ++row) rows[people[row]].push_back(row);
  return rows;
}

Matrix stacked(std::span<const Vector> embeddings) {
  Matrix rows(embeddings.size(), embeddings.empty() ? 0 : embeddings.front().size());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = embeddings[i];
  return rows;
}

float distance_at(float similarity) { return std::acos(std::clamp(similarity, -1.0F, 1.0F)); }

float similarity_at(float distance) {
  return distance < 0 ? 1 - distance : std::cos(std::min(distance, std::numbers::pi_v<float>));
}

float distance_to_nearest(Vector similarities, Index count) {
  count = std::min(count, similarities.size());
  if (count == 0) return INFINITY;
  float sum = 0;
  for (Index i = 0; i < count; ++i) {
    float& best = similarities(loops::largest(similarities.size(), similarities.data()));
    sum += distance_at(std::exchange(best, std::numeric_limits<float>::lowest()));
  }
  return sum / static_cast<float>(count);
}

float quantile(std::vector<float> values, double level) {
  const double place = level * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<Index>(place);
  std::ranges::nth_element(values, below);
  const float above =
      below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, static_cast<float>(place - std::floor(place)));
}

double normal_score(double rate) {
  double low = -10;
  double high = 10;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > rate ? low : high) = middle;
  }
  return low;
}

}  // namespace facespan
