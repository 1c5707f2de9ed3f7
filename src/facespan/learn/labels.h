#pragma once

#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/core/random.h"

namespace facespan {

// The class of each training row.
struct Labels {
  std::vector<int> of_row;  // From 0 to classes - 1; each class has a row.
  int classes = 0;

  // Equal for rows that are copies of one another, which whatever holds rows out keeps together.
  // Empty if every row stands alone.
  std::vector<Index> groups;

  Index size() const { return std::ssize(of_row); }
  std::vector<Index> class_sizes() const;

  // The rows of each group, in the order of their first rows.
  std::vector<std::vector<Index>> rows_by_group() const;

  // Throws InputError unless there are `rows` labels, of two classes or more.
  void validate(Index rows) const;
};

enum class ClassWeight {
  kNone,      // Every row counts alike.
  kBalanced,  // Every class counts alike.
};

// One weight per row; their mean is 1.
Vector row_weights(const Labels& labels, ClassWeight class_weight);

struct Partition {
  std::vector<Index> kept;
  std::vector<Index> held_out;
};

// Holds out about `share` of each class's groups, but never a class's last.
Partition hold_out(const Labels& labels, double share, Random& random);

// The column of each row's highest score; the first of equals.
std::vector<int> best_classes(MatrixView scores);

// Each row's exponentials, scaled to sum to 1.
Matrix softmax(MatrixView scores);

}  // namespace facespan
