#include "facespan/evaluate/findings.h"

namespace facespan {

Measure share_of(std::string name, std::span<const RowPrediction> predictions,
                 const std::function<int(const RowPrediction&)>& cluster_of,
                 const std::function<bool(const RowPrediction&)>& counts) {
  const auto all = static_cast<double>(predictions.size());
  Measure share{std::move(name), std::ranges::count_if(predictions, counts) / all, all};
  for (const RowPrediction& prediction : predictions)
    share.terms.add(cluster_of(prediction), counts(prediction) ? 1 / all : 0, 1 / all);
  return share;
}

void Findings::append(Findings more) {
  const auto extend = [&](auto list) {
    if ((this->*list).empty()) std::swap(this->*list, more.*list);
    (this->*list).insert((this->*list).end(), (more.*list).begin(), (more.*list).end());
  };
  extend(&Findings::rejections);
  extend(&Findings::measures);
  extend(&Findings::predictions);
  extend(&Findings::predictions_without_copies);
  extend(&Findings::pairs);
  extend(&Findings::threshold_pairs);
  extend(&Findings::category_pairs);
  extend(&Findings::qualities);
  extend(&Findings::galleries);
  extend(&Findings::open_set);
  extend(&Findings::fills);
  score = more.score;
}

std::vector<Findings> Findings::by_category(const Roster& roster) const {
  std::vector<Findings> parts(roster.categories.size(), {.score = score});
  if (parts.empty()) return parts;
  const auto deal_rows = [&](auto list) {
    for (const auto& item : this->*list)
      (parts[roster.sides[item.row].category].*list).push_back(item);
  };
  deal_rows(&Findings::predictions);
  deal_rows(&Findings::predictions_without_copies);
  deal_rows(&Findings::fills);
  const auto deal_pairs = [&](const std::vector<ScoredPair>& from, auto list) {
    for (const ScoredPair& pair : from) {
      if (pair.first.category >= 0 && pair.first.category == pair.second.category)
        (parts[pair.first.category].*list).push_back(pair);
    }
  };
  deal_pairs(pairs, &Findings::pairs);
  deal_pairs(category_pairs, &Findings::pairs);
  deal_pairs(open_set, &Findings::open_set);
  for (Findings& part : parts) {
    std::ranges::copy_if(measures, std::back_inserter(part.measures), [](const Measure& measure) {
      return !measure.name.starts_with("training_");
    });
  }
  return parts;
}

void Round::add_roc(const Roc& curve, std::span<const ScoredPair> pairs, double trials,
                    double false_accept_rate) {
  roc = curve.curve();
  measures.push_back({"auc", curve.area(), trials, curve.area_terms(pairs)});
  measures.push_back({"eer", curve.equal_error_rate(), trials, curve.equal_error_terms(pairs)});
  measures.push_back({"true_accept_rate", curve.true_accepts_at(false_accept_rate), trials,
                      curve.true_accept_terms(pairs, false_accept_rate)});
}

void Round::add_rate(const std::string& name, ClusteredRate rate) {
  if (rate.trials() == 0) return;
  measures.push_back({name, rate.share()});
  rates[name] = std::move(rate);
}

void Round::add_naming(std::span<const ScoredPair> faces) {
  ClusteredRate known;
  ClusteredRate strangers;
  for (const ScoredPair& face : faces)
    (face.genuine ? known : strangers).add(face.first.person, face.first.person, *face.decision);
  add_rate("known_named", std::move(known));
  add_rate("strangers_named", std::move(strangers));
}

}  // namespace facespan
