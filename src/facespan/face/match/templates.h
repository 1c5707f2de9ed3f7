#pragma once

#include <vector>

#include "facespan/face/match/scores.h"

namespace facespan {

struct Resemblance {
  int person = 0;
  float similarity = 0;
  bool is_ruled_out = false;  // By when the photo was taken, or as the likeness is a wrong label's.
};

// Best first; of equals, the person with the lower number.
using Ranking = std::vector<Resemblance>;

// What stands for a person whose embeddings have this mean. That of one photo is its embedding.
Vector template_of(VectorView mean);

// A row for each person.
Matrix templates_of(const LabelledEmbeddings& faces);

// For each row of `embeddings`, the `count` rows of `templates` that are most similar, or all if
// there are fewer. It is exact, and holds only a few of the similarities at a time.
std::vector<Ranking> nearest_people(MatrixView templates, MatrixView embeddings, Index count);

}  // namespace facespan
