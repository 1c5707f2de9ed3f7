#include "facespan/face/scores.h"

#include <algorithm>
#include <array>
#include <cmath>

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

float closeness(float similarity) { return -std::sqrt(std::max(2 - 2 * similarity, 0.0F)); }

float similarity_at(float closeness) { return 1 + closeness * std::abs(closeness) / 2; }

float crowding(std::span<const float> similarities) {
  std::array<float, kCrowd> nearest{};
  std::ranges::partial_sort_copy(similarities, nearest, std::greater());
  const auto runners_up =
      std::span(nearest).first(std::min(similarities.size(), nearest.size())).subspan(1);
  float sum = 0;
  for (const float similarity : runners_up) sum += closeness(similarity);
  return runners_up.empty() ? 0 : sum / static_cast<float>(2 * runners_up.size());
}

float lead(std::span<const float> similarities) {
  return closeness(std::ranges::max(similarities)) - crowding(similarities);
}

float quantile(std::vector<float> values, double level) {
  const double place = level * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<Index>(place);
  std::ranges::nth_element(values, below);
  const float above =
      below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, static_cast<float>(place - std::floor(place)));
}

float Stretch::factor(float squared_length) const {
  // The share of one photo's variance that is left: 1 for copies, less as the photos differ.
  const float left = (squared_length - centre) / (1 - centre);
  return 1 / std::sqrt(std::clamp(left, 1 / (most * most), 1.0F));
}

float Stretch::apply(float mean_similarity, float squared_length) const {
  return std::min(centre + (mean_similarity - centre) * factor(squared_length), 1.0F);
}

}  // namespace facespan
