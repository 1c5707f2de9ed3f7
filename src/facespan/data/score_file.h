#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/data/labelled_table.h"

namespace facespan {

// One comparison of two faces, made by any system.
struct ListedScore {
  double score = 0;  // It may be infinite.
  bool genuine = false;
  std::array<int, 2> people{-1, -1};      // -1 if the file does not say.
  std::array<int, 2> categories{-1, -1};  // Into ScoreFile::categories; -1 if it has none.
  float quality = NAN;                    // Of the poorer face, on any scale.
};

struct ScoreFile {
  Path path;
  std::string kind = "score";  // Or "similarity" or "distance", if its header says so.
  std::vector<ListedScore> scores;
  std::vector<std::string> categories;  // In natural order.
  Index people = 0;
  Index failures = 0;               // Comparisons that have no score, and are not among `scores`.
  bool has_disjoint_sides = false;  // It names people, but nobody on both sides.
};

// Whether the file starts as a CSV of scores or as one of bob's score files does.
bool holds_scores(const Path& path, const LabelSource& source = {});

// docs/evaluating.md describes the forms. Throws InputError, naming the line, if one is wrong.
ScoreFile read_scores(const Path& path, const LabelSource& source = {});

}  // namespace facespan
