#pragma once

#include <span>
#include <vector>

#include "facespan/core/matrix.h"

// How a face is scored against people. docs/strangers.md gives the reasoning.

namespace facespan {

// Embeddings with the person of each, numbered from 0 with none left out.
struct LabelledEmbeddings {
  Matrix embeddings;  // n x d
  std::vector<int> people;

  // For each person, their rows.
  std::vector<std::vector<Index>> rows_by_person() const;
};

// Embeddings of one length as the rows of a matrix.
Matrix stacked(std::span<const Vector> embeddings);

// Minus the distance between two embeddings of this similarity. Strangers' closeness has a normal
// tail, which their similarity lacks.
float closeness(float similarity);
float similarity_at(float closeness);

// The best match and those after it who make up the crowding.
constexpr Index kCrowd = 6;

// Half the mean closeness of the five people after the best match, or of as many as there are.
// A face that resembles many people must be that much closer to the best of them.
float crowding(std::span<const float> similarities);

// The closeness of the best match less the crowding. For strangers it is spread almost alike
// whatever the number of people, so one threshold serves small and large galleries.
float lead(std::span<const float> similarities);

// The value that the share `level` of `values` lies below.
float quantile(std::vector<float> values, double level);

// Strangers' mean similarity to several photos varies less than their similarity to one. Stretching
// it back about `centre` lets more photos of a person name more of their faces at the same risk.
struct Stretch {
  float centre = 0;  // The median similarity of strangers.
  float most = 1;

  // For a person whose mean embedding has this squared length.
  float factor(float squared_length) const;

  // From a face's mean similarity to that person's photos.
  float apply(float mean_similarity, float squared_length) const;
};

}  // namespace facespan
