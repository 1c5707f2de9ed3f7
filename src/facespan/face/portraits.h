#pragma once

#include <vector>

#include "facespan/face/scores.h"

namespace facespan {

struct Resemblance {
  int person = 0;
  float similarity = 0;
};

// Best first; of equals, the person with the lower number.
using Ranking = std::vector<Resemblance>;

// The mean embedding of each person: what a face is compared with.
class Portraits {
 public:
  Portraits(Matrix means, const Stretch& stretch);
  Portraits(const LabelledEmbeddings& faces, const Stretch& stretch);

  Index size() const { return means_.rows(); }
  const Matrix& means() const { return means_; }

  // m x d -> m x people. To a person with one photo it is the plain dot product.
  [[nodiscard]] Matrix similarities(MatrixView embeddings) const;

  // For each row, the `count` people who are most similar, or all if there are fewer. It is exact,
  // and holds only a few of the similarities at a time.
  [[nodiscard]] std::vector<Ranking> nearest(MatrixView embeddings, Index count) const;

 private:
  void rank_among(Index first, Index end, MatrixView embeddings, Index count,
                  std::vector<Ranking>& rankings) const;

  Matrix means_;
  float centre_;
  Vector factors_;
};

}  // namespace facespan
