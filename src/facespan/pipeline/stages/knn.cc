#include "facespan/learn/knn.h"

#include "facespan/pipeline/stages/list.h"
#include "facespan/pipeline/stages/shared_options.h"

namespace facespan {
namespace {

Operation make_knn(Arguments& arguments) {
  KnnOptions options;
  arguments.number("k", options.k, {1, 1e6}, "Neighbours that vote");
  arguments.word("metric", options.metric,
                 {{"euclidean", DistanceMetric::kEuclidean},
                  {"l1", DistanceMetric::kL1},
                  {"cosine", DistanceMetric::kCosine},
                  {"chi_square", DistanceMetric::kChiSquare}},
                 "The distance");
  read_class_weight(arguments, options.class_weight);
  const auto fit = [=](const TrainingSet& set) {
    KnnOptions own = options;
    if (set.trial) own.k = static_cast<int>(std::min<Index>(own.k, set.labels.size()));
    return as_fitted(Knn::fit(set.samples.view(), set.labels, own));
  };
  const auto score_kind = [=](int /*classes*/) {
    return options.k == 1 ? ScoreKind{.name = "distance", .negated = true}
                          : ScoreKind{"vote_share"};
  };
  const auto check = [=](const Extent& extent) {
    options.validate(extent.rows);
    return extent.classes;
  };
  return Learner{.fit = fit, .load = load_as<Knn>, .score_kind = score_kind, .check = check};
}

}  // namespace

Stage knn_stage() { return {"knn", "The nearest training samples", make_knn}; }

}  // namespace facespan
