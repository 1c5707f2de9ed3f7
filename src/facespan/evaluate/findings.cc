#include "facespan/evaluate/findings.h"

namespace facespan {

void Findings::append(const Findings& more) {
  const auto extend = [&](auto list) {
    (this->*list).insert((this->*list).end(), (more.*list).begin(), (more.*list).end());
  };
  extend(&Findings::rejections);
  extend(&Findings::measures);
  extend(&Findings::predictions);
  extend(&Findings::predictions_without_copies);
  extend(&Findings::pairs);
  extend(&Findings::threshold_pairs);
  extend(&Findings::open_set);
  extend(&Findings::fills);
  scores_are_distances = more.scores_are_distances;
}

std::optional<Roc> Round::add_roc(const std::vector<ScoredPair>& pairs, double trials,
                                  double false_accept_rate) {
  std::optional<Roc> curve = Roc::of(pairs);
  if (!curve) return curve;
  roc = curve->curve();
  measures.push_back({"auc", curve->area(), trials});
  measures.push_back({"eer", curve->equal_error_rate(), trials});
  measures.push_back({"true_accept_rate", curve->true_accepts_at(false_accept_rate), trials});
  return curve;
}

}  // namespace facespan
