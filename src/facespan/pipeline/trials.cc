#include "facespan/pipeline/trials.h"

#include <numeric>

#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

using Members = std::vector<std::size_t>;  // Positions among the settings.

template <class Key>
std::vector<Members> grouped(const Members& members, Key key_of) {
  std::map<std::string, Members> groups;
  for (const std::size_t member : members) groups[key_of(member)].push_back(member);
  std::vector<Members> result;
  result.reserve(groups.size());
  for (auto& [key, group] : groups) result.push_back(std::move(group));
  return result;
}

// The value of the option that the step has a shortcut for, if it was given.
std::optional<double> shortcut_value(const Step& step) {
  const Learner* learner = step.learner();
  const Argument* given = learner != nullptr ? step.call.find(learner->shortcut.option) : nullptr;
  return given != nullptr ? std::optional(to_number(given->values.front())) : std::nullopt;
}

// Equal for steps that one fit can serve.
std::string sharing_key(const Step& step) {
  Call call = step.call;
  for (Argument& argument : call.arguments) {
    if (shortcut_value(step) && argument.name == step.learner()->shortcut.option)
      argument.text = "*";
  }
  return to_text(call);
}

// Walks the tree that the settings make, in which those that start alike share a path.
class Walk {
 public:
  Walk(const Workspace& workspace, std::span<const Pipeline> settings, std::span<const Index> rows,
       const FitOptions& options, const TakeOutputs& take)
      : workspace_(workspace),
        settings_(settings),
        rows_(rows),
        options_(options),
        take_(take),
        classes_(classes_in(workspace.data(), rows)) {
    for (const Pipeline& setting : settings) plans_.push_back(Plan::of(setting));
  }

  void run(std::span<const Index> queries, bool leaves_out) {
    leaves_out_ = leaves_out;
    Members all(settings_.size());
    std::iota(all.begin(), all.end(), 0);
    for (const Members& members : grouped(all, [&](auto i) { return plans_[i].images.text; })) {
      const Pipeline& first = settings_[members.front()];
      TrainingSet set = workspace_.training_set(first, rows_, options_.hidden);
      set.trial = true;
      Matrix inputs = workspace_.inputs(first, queries);
      if (options_.hidden) {
        const ImageShape shape = workspace_.form(first, rows_).shape;
        inputs = select_columns(inputs, halves_of(shape, *options_.hidden).visible);
      }
      descend(members, 0, std::move(set), inputs);
    }
  }

 private:
  void descend(const Members& members, std::size_t depth, TrainingSet set, const Matrix& queries) {
    set = entering(std::move(set), options_.seed, depth);
    const auto key_of = [&](std::size_t i) { return sharing_key(plans_[i].steps.at(depth)); };
    for (const Members& group : grouped(members, key_of)) {
      const Step& step = plans_[group.front()].steps[depth];
      if (step.learner() == nullptr) {
        descend(group, depth + 1, std::get<Augmenter>(step.operation).apply(set), queries);
      } else if (step.learner()->score_kind) {
        naming_stage(step.call, [&] { estimate(group, depth, set, queries); });
      } else {
        transform(group, depth, set, queries);
      }
    }
  }

  void transform(const Members& group, std::size_t depth, const TrainingSet& set,
                 const Matrix& queries) {
    const auto step_of = [&](std::size_t i) -> const Step& { return plans_[i].steps[depth]; };
    const Step& widest =
        step_of(std::ranges::max(group, {}, [&](auto i) { return shortcut_value(step_of(i)); }));
    const FittedPointer fitted =
        naming_stage(widest.call, [&] { return widest.learner()->fit(set); });
    const SharedRows samples = fitted->apply(set.samples.view());
    const Matrix outputs = fitted->apply(queries);
    for (const Members& alike : grouped(group, [&](auto i) { return to_text(step_of(i).call); })) {
      const Step& step = step_of(alike.front());
      const Learner& learner = *step.learner();
      const Index width = shortcut_value(step)
                              ? std::min(learner.shortcut.columns(*fitted), outputs.cols())
                              : outputs.cols();
      const SharedRows kept =
          width == outputs.cols() ? samples : Matrix(samples.view().leftCols(width));
      descend(alike, depth + 1, leaving(set, learner, kept), outputs.leftCols(width));
    }
  }

  void estimate(const Members& group, std::size_t depth, const TrainingSet& set,
                const Matrix& queries) {
    const Step& step = plans_[group.front()].steps[depth];
    const Learner& learner = *step.learner();
    if (!leaves_out_ && (group.size() == 1 || !shortcut_value(step))) {
      const Matrix outputs = learner.fit(set)->apply(queries);
      for (const std::size_t member : group) hand_over(member, outputs);
      return;
    }
    std::vector<double> values;
    for (const std::size_t i : group) values.push_back(*shortcut_value(plans_[i].steps[depth]));
    const auto& sweep = leaves_out_ ? learner.shortcut.leave_out : learner.shortcut.sweep;
    const std::vector<Matrix> outputs = sweep(set, queries, values);
    // A mirror image may follow each training row, and is not asked about.
    const Index left_out = leaves_out_ ? set.labels.size() : 0;
    Rows asked;
    for (Index row = 0; row < left_out + queries.rows(); ++row) {
      if (row >= left_out || row % (left_out / std::ssize(rows_)) == 0) asked.push_back(row);
    }
    for (std::size_t i = 0; i < group.size(); ++i)
      hand_over(group[i], select_rows(outputs[i], asked));
  }

  void hand_over(std::size_t setting, const Matrix& outputs) const {
    take_(setting, options_.hidden
                       ? outputs
                       : spread_scores(outputs, classes_, std::ssize(workspace_.data().classes)));
  }

  const Workspace& workspace_;
  std::span<const Pipeline> settings_;
  std::span<const Index> rows_;
  const FitOptions& options_;
  const TakeOutputs& take_;
  std::vector<int> classes_;
  std::vector<Plan> plans_;
  bool leaves_out_ = false;
};

}  // namespace

void try_settings(const Workspace& workspace, std::span<const Pipeline> settings,
                  std::span<const Index> training, std::span<const Index> queries,
                  const FitOptions& options, const TakeOutputs& take) {
  Walk(workspace, settings, training, options, take).run(queries, false);
}

std::string shortcut_key(const Pipeline& setting) {
  const Plan plan = Plan::of(setting);
  std::string key = plan.images.text;
  for (const Step& step : plan.steps) key += " | " + sharing_key(step);
  return key;
}

bool leaves_out_exactly(const Pipeline& setting) {
  const Plan plan = Plan::of(setting);
  const auto is_inert = [](const Step& step) {
    return step.learner() != nullptr && step.learner()->fits_nothing;
  };
  return plan.estimator() != nullptr && plan.estimator()->shortcut.leave_out &&
         shortcut_value(plan.steps.back()) &&
         std::all_of(plan.steps.begin(), plan.steps.end() - 1, is_inert);
}

void try_leaving_out(const Workspace& workspace, std::span<const Pipeline> settings,
                     std::span<const Index> training, std::span<const Index> queries,
                     const FitOptions& options, const TakeOutputs& take) {
  Walk(workspace, settings, training, options, take).run(queries, true);
}

}  // namespace facespan
