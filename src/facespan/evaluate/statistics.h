#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace facespan {

struct Interval {
  double low = 0;
  double high = 0;
};

// Wilson's 95 % interval for a share of so many independent trials.
Interval wilson_interval(double share, double trials);

// A weighted mean whose terms belong to clusters, such as people. Its variance is that of drawing
// the clusters anew: what a bootstrap over them tends to, in closed form (Liang and Zeger, 1986).
class ClusteredMean {
 public:
  // `term` is a value times its weight. That of a pair belongs to the clusters of both its sides.
  // Clusters are numbered from 0, and -1 is none.
  void add(int cluster, int other, double term, double weight);
  void add(int cluster, double term, double weight) { add(cluster, cluster, term, weight); }
  void add(const ClusteredMean& more);

  std::size_t clusters() const { return by_cluster_.size(); }
  int degrees_of_freedom() const;  // Fewer if a few clusters have most of the weight.

  double variance() const { return variance_against({}); }
  double variance_against(const ClusteredMean& other) const;  // Of the difference of the two.
  int clusters_unlike(const ClusteredMean& other) const;      // That add differently to the two.

 private:
  struct Sums {
    double terms = 0;
    double weight = 0;

    void add(Sums more) {
      terms += more.terms;
      weight += more.weight;
    }
  };

  double residual(int cluster) const;

  Sums all_;
  std::unordered_map<int, Sums> by_cluster_;
};

// A metric over the splits that it was measured on.
struct Estimate {
  double mean = 0;
  double deviation = 0;              // The sample standard deviation; zero for one split.
  std::optional<Interval> interval;  // 95 % confidence for the mean.
  double trials = 0;  // For a share, the independent trials that would give that interval.
};

// What training adds to the variance between the clusters that are tested.
struct TrainingNoise {
  // Clusters are not quite independent, as each is tested by models that learnt from the others.
  double inflation = 1;

  // Of a split's rows. The draw of the training rows moves all of a split's results together.
  double test_share = 1;
};

// How much the splits can tell.
struct Evidence {
  TrainingNoise training;
  ClusteredMean terms;  // Empty for a metric that is no mean over the test samples.

  // For a share of trials, how many distinct ones there were in all; else zero. No interval is
  // narrower than Wilson's for so many, even if every cluster fared alike.
  double trials = 0;
};

// `values` has the metric of each split. `pooled` is that of all their test rows together, where it
// stands for the mean.
Estimate estimate(std::span<const double> values, const Evidence& evidence = {},
                  std::optional<double> pooled = {});

// The share of comparisons in which something happened, such as a false match. Those that have a
// person in common tend to turn out alike, so they tell less than their number suggests.
class ClusteredRate {
 public:
  // The people are numbered from 0. With -1, the comparison is taken to share nobody with others.
  void add(int person, int other, bool happened);
  void add(const ClusteredRate& more);

  std::int64_t trials() const { return all_.trials; }
  std::int64_t events() const { return all_.events; }
  double share() const {
    return static_cast<double>(all_.events) / static_cast<double>(all_.trials);
  }

  // How many independent trials would make the share as sure, for Wilson's interval (Fogliato,
  // Patil and Perona, 2023).
  double independent_trials() const;

  ClusteredMean terms() const;

 private:
  struct Count {
    std::int64_t trials = 0;
    std::int64_t events = 0;

    void add(Count more) {
      trials += more.trials;
      events += more.events;
    }
  };

  Count all_;
  Count of_nobody_;
  std::unordered_map<std::uint64_t, Count> by_people_;  // The two, side by side in the key.
};

// One metric of one method.
struct Metric {
  std::string name;
  Estimate estimate;
  std::vector<double> values;  // Of each split. Leave-one-out is pooled, and counts as one.
  ClusteredMean terms;
  std::int64_t events = 0;  // For a rate that is counted over all the splits: in how many trials.
  std::int64_t trials = 0;
};

// The chance of so large a difference, in either direction, between two equally good methods that
// were tested on the same splits. It is a paired t-test over the clusters.
double p_value_between(const Metric& first, const Metric& second, TrainingNoise training);

// Holm's correction for asking several questions at once.
std::vector<double> corrected_p_values(std::span<const double> p_values);

}  // namespace facespan
