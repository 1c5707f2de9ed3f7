#include "facespan/evaluate/tuning.h"

#include <numeric>
#include <utility>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/evaluate/folds.h"
#include "facespan/pipeline/trials.h"

namespace facespan {
namespace {

constexpr Index kTrainingRowsScored = 500;

// Above so many values in the training rows, folds run one at a time to spare the memory.
constexpr Index kMaxValuesInParallel = 20'000'000;

struct Mean {
  double sum = 0;
  double weight = 0;

  void add(double value, double its_weight = 1) { *this += {value * its_weight, its_weight}; }
  double value() const { return weight > 0 ? sum / weight : 0; }

  Mean& operator+=(const Mean& other) {
    sum += other.sum;
    weight += other.weight;
    return *this;
  }
};

// One setting's results, summed over folds. The first two are of right answers or squared errors.
struct Record {
  Mean training;
  Mean validation;
  Mean margin;
  Mean squared_margin;

  Record& operator+=(const Record& other) {
    training += other.training;
    validation += other.validation;
    margin += other.margin;
    squared_margin += other.squared_margin;
    return *this;
  }
};

// Scores all the settings on one fold.
class Judge {
 public:
  Judge(const Workspace& workspace, std::span<const Pipeline> settings, const Folds& folds,
        const TuningOptions& options, Progress& progress)
      : workspace_(workspace),
        settings_(settings),
        leaves_out_(folds.leaves_out),
        options_(options),
        progress_(progress) {
    Rows scored;
    for (const Split& split : folds.splits) scored = concatenated(std::move(scored), split.test);
    validation_counts_ = workspace.data().class_counts(scored);
  }

  std::vector<Record> operator()(const Split& split) const {
    const Rows probes = evenly_chosen(split.training, kTrainingRowsScored);
    const std::vector<Index> probe_counts = workspace_.data().class_counts(probes);
    const Rows answered = concatenated(leaves_out_ ? split.training : split.test, probes);
    const Index first_probe = std::ssize(answered) - std::ssize(probes);

    std::vector<Record> records(settings_.size());
    const TakeOutputs take = [&](std::size_t setting, const Matrix& outputs) {
      Record& record = records[setting];
      const Vector scores = row_scores(settings_[setting], answered, outputs);
      for (Index i = 0; i < outputs.rows(); ++i) {
        const int label = workspace_.data().samples[answered[i]].label;
        if (i >= first_probe) {
          record.training.add(scores(i), weight_of(probe_counts[label]));
        } else if (std::ranges::binary_search(split.test, answered[i])) {
          const double weight = weight_of(validation_counts_[label]);
          record.validation.add(scores(i), weight);
          if (!options_.fit.hidden) add_margin(record, outputs.row(i), label, weight);
        }
      }
      progress_.advance();
    };
    if (leaves_out_) {
      try_leaving_out(workspace_, settings_, split.training, probes, options_.fit, take);
    } else {
      try_settings(workspace_, settings_, split.training, answered, options_.fit, take);
    }
    return records;
  }

 private:
  double weight_of(Index class_size) const {
    return options_.balanced && !options_.fit.hidden ? 1 / static_cast<double>(class_size) : 1;
  }

  static void add_margin(Record& record, Vector scores, int label, double weight) {
    const double own = std::exchange(scores(label), kNoScore);
    if (own == kNoScore) return;
    const double margin = own - scores.maxCoeff();
    record.margin.add(margin, weight);
    record.squared_margin.add(margin * margin, weight);
  }

  // For each row, 1 if it is named rightly and else 0; for completion, its mean squared error.
  Vector row_scores(const Pipeline& setting, const Rows& rows, const Matrix& outputs) const {
    if (!options_.fit.hidden) {
      const Matrix named = as_row(best_classes(outputs));
      return named.cwiseEqual(as_row(workspace_.data().labels(rows))).cast<float>();
    }
    const Halves halves = halves_of(workspace_.form(setting, rows).shape, *options_.fit.hidden);
    const Matrix errors = outputs - select_columns(workspace_.inputs(setting, rows), halves.hidden);
    return errors.cwiseAbs2().rowwise().mean();
  }

  const Workspace& workspace_;
  std::span<const Pipeline> settings_;
  bool leaves_out_;
  const TuningOptions& options_;
  Progress& progress_;
  std::vector<Index> validation_counts_;
};

Trial to_trial(const Pipeline& setting, const Record& record, bool completes) {
  if (completes) {
    return {setting, std::sqrt(record.training.value()), std::sqrt(record.validation.value())};
  }
  const double variance = record.squared_margin.value() - std::pow(record.margin.value(), 2);
  return {setting, record.training.value(), record.validation.value(),
          variance > 0 ? record.margin.value() / std::sqrt(variance) : 0};
}

Trials trials_on(const Folds& folds, const Workspace& workspace, std::span<const Pipeline> settings,
                 std::span<const Index> training, const TuningOptions& options) {
  const Index count = std::ssize(folds.splits);
  Progress progress("Tuning", count * std::ssize(settings));
  const Judge judge(workspace, settings, folds, options, progress);

  std::vector<Record> totals(settings.size());
  const auto make = [&](Index fold) { return judge(folds.splits[fold]); };
  const auto take = [&](Index /*fold*/, const std::vector<Record>& records) {
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += records[i];
  };
  const Index values = std::ssize(training) * workspace.form(settings.front(), training).width;
  if (count > 1 && values <= kMaxValuesInParallel) {
    parallel_stream(count, make, take);
  } else {
    for (Index fold = 0; fold < count; ++fold) take(fold, make(fold));
  }

  const bool completes = options.fit.hidden.has_value();
  Trials trials{.measure = completes          ? "rmse"
                           : options.balanced ? "balanced_accuracy"
                                              : "accuracy",
                .method = folds.method};
  for (std::size_t i = 0; i < totals.size(); ++i) {
    trials.all.push_back(to_trial(settings[i], totals[i], completes));
  }
  return trials;
}

bool is_at_edge(const TunedOption& option) {
  std::vector<double> numbers(option.values.size());
  std::ranges::transform(option.values, numbers.begin(), to_number);
  if (std::ranges::any_of(numbers, [](double number) { return std::isnan(number); })) return false;
  // Where another value does as well, the curve has levelled off within the range.
  const auto ties = [&](double score) {
    return std::abs(score - option.validation[option.best]) < 1e-9;
  };
  if (std::ranges::count_if(option.validation, ties) > 1) return false;
  const double best = numbers[option.best];
  const bool at_floor =
      best == 0 || (best == 1 && (option.name == "k" || option.name == "components"));
  return numbers.size() > 2 &&
         (best == std::ranges::max(numbers) || (best == std::ranges::min(numbers) && !at_floor));
}

std::vector<TunedOption> curves_through_best(const Pipeline& pipeline, const Trials& trials) {
  const std::size_t best = trials.best();
  std::vector<TunedOption> curves;
  std::size_t stride = trials.all.size();
  for (const OpenOption& open : pipeline.open_options()) {
    stride /= open.values.size();
    TunedOption& curve = curves.emplace_back(open.stage, open.name, open.values);
    curve.best = best / stride % open.values.size();
    for (std::size_t i = 0; i < open.values.size(); ++i) {
      const Trial& trial = trials.all[best - curve.best * stride + i * stride];
      curve.training.push_back(trial.training);
      curve.validation.push_back(trial.validation);
    }
    curve.at_edge = is_at_edge(curve);
  }
  return curves;
}

}  // namespace

std::string TunedOption::edge_note() const {
  return fmt::format(
      "The best {} of {}, {}, is at the edge of those tried; a wider range may do better.", name,
      stage, values[best]);
}

std::pair<double, double> Trials::merit(const Trial& trial) const {
  // Rounded, so that equal shares of differently ordered sums are a tie.
  return {measure == "rmse" ? -trial.validation : std::round(trial.validation * 1e9),
          trial.clearance};
}

std::size_t Trials::best() const {
  return std::ranges::max_element(all, {}, [&](const Trial& trial) { return merit(trial); }) -
         all.begin();
}

Rows evenly_chosen(std::span<const Index> rows, Index most) {
  const Index count = std::min(most, std::ssize(rows));
  Rows chosen(count);
  for (Index i = 0; i < count; ++i) chosen[i] = rows[i * std::ssize(rows) / count];
  return chosen;
}

Trials run_trials(const Workspace& workspace, std::span<const Pipeline> settings,
                  std::span<const Index> training, std::span<const Index> validation,
                  const TuningOptions& options) {
  const Folds folds = make_folds(workspace.data(), settings, training, validation, options);
  return trials_on(folds, workspace, settings, training, options);
}

std::vector<Shard> shards_of(const Pipeline& pipeline, Index most) {
  const std::vector<Pipeline> settings = pipeline.settings();
  std::map<std::string, Shard> kindred;
  for (std::size_t i = 0; i < settings.size(); ++i) kindred[shortcut_key(settings[i])].push_back(i);

  // Neighbours in the map start with the same stages, which a shard then fits once.
  std::vector<Shard> shards(std::min(most, std::ssize(kindred)));
  std::size_t place = 0;
  for (const auto& [key, members] : kindred) {
    std::ranges::copy(members,
                      std::back_inserter(shards[place++ * shards.size() / kindred.size()]));
  }
  return shards;
}

Trials try_shard(const Workspace& workspace, const Pipeline& pipeline, const Shard& shard,
                 std::span<const Index> training, std::span<const Index> validation,
                 const TuningOptions& options) {
  const std::vector<Pipeline> all = pipeline.settings();
  const Rows usable = workspace.usable(pipeline, training);
  const Folds folds =
      make_folds(workspace.data(), all, usable, workspace.usable(pipeline, validation), options);
  std::vector<Pipeline> settings;
  for (const std::size_t position : shard) settings.push_back(all.at(position));
  return trials_on(folds, workspace, settings, usable, options);
}

Tuning tune(const Workspace& workspace, const Pipeline& pipeline, std::span<const Index> training,
            std::span<const Index> validation, const TuningOptions& options) {
  if (pipeline.open_options().empty()) return {.best = pipeline};
  const Pipeline judged = pipeline.has_estimator()
                              ? pipeline
                              : Pipeline::parse(pipeline.text() + " | knn(metric=cosine)");
  check_pipeline(workspace, judged, training, options.fit);
  const Trials trials =
      run_trials(workspace, judged.settings(), workspace.usable(pipeline, training),
                 workspace.usable(pipeline, validation), options);
  return tuning_of(pipeline, trials);
}

Tuning tuning_of(const Pipeline& pipeline, const Trials& trials) {
  return {.best = pipeline.settings()[trials.best()],
          .measure = trials.measure,
          .method = trials.method,
          .options = curves_through_best(pipeline, trials)};
}

}  // namespace facespan
