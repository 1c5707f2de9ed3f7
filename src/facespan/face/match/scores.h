#pragma once

// The arithmetic of comparing embeddings. docs/strangers.md gives the reasoning.

#include <span>
#include <vector>

#include "facespan/core/matrix.h"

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

// The angle between two embeddings of this similarity. Its ratios hold alike among near and far
// faces, whereas straight distances level off. One below zero gives a similarity that nothing
// reaches.
float distance_at(float similarity);
float similarity_at(float distance);

// The mean distance to the `count` most similar, or to as many as there are. Infinite with none.
float distance_to_nearest(Vector similarities, Index count);

// The value that the share `level` of `values` lies below.
float quantile(std::vector<float> values, double level);

// How many standard deviations above its mean a normal variable lies with the chance `rate`.
double normal_score(double rate);

}  // namespace facespan
