#pragma once

// From the findings of each split to a Result, and from results to a ranking.

#include "facespan/evaluate/evaluation.h"
#include "facespan/evaluate/protocol.h"

namespace facespan {

class ResultBuilder {
 public:
  // `evaluation` need only have its splits.
  ResultBuilder(const Dataset& data, const Protocol& protocol, const Evaluation& evaluation)
      : data_(data), protocol_(protocol), evaluation_(evaluation) {}

  void add(const Findings& findings);  // Those of the next split.
  void finish(Result& result);

 private:
  void close_round();

  const Dataset& data_;
  const Protocol& protocol_;
  const Evaluation& evaluation_;
  Findings open_;
  std::vector<Round> rounds_;
  std::vector<RowPrediction> predictions_;
  std::map<Index, std::string> rejections_;
};

// The mean of a headline measure, negated if it is an error, so that higher is better.
double merit_of(const Result& result, std::string_view headline);

// Sets the evaluation's `best` and `comparisons`.
void rank_results(Evaluation& evaluation);

}  // namespace facespan
