#include "facespan/pipeline/fitting.h"

namespace facespan {
namespace {

double median_seconds(const Dataset& data, Rows rows) {
  const auto seconds = [&](Index row) { return data.samples[row].seconds; };
  const auto middle = rows.begin() + std::ssize(rows) / 2;
  std::ranges::nth_element(rows, middle, {}, seconds);
  return rows.empty() ? 0 : seconds(*middle);
}

using FitEstimator = std::function<FittedPointer(const Learner&, const TrainingSet&)>;

FittedPointer fit_as_usual(const Learner& learner, const TrainingSet& set) {
  return learner.fit(set);
}

Model fit_steps(const Workspace& workspace, const Pipeline& pipeline, std::span<const Index> all,
                const FitOptions& options, std::optional<Index> trial_count,
                const FitEstimator& fit_estimator = fit_as_usual) {
  const Dataset& data = workspace.data();
  const Rows rows = workspace.usable(pipeline, all);
  Model model{.pipeline = pipeline,
              .describer = workspace.describer(pipeline),
              .form = workspace.form(pipeline, rows),
              .columns = data.columns,
              .classes = data.classes,
              .learnt_classes = classes_in(data, rows),
              .hidden = options.hidden,
              .clip_seconds = median_seconds(data, rows)};
  if (model.takes_clips()) model.columns.clear();
  TrainingSet set = workspace.training_set(pipeline, rows, options.hidden);
  set.trial = trial_count.has_value();

  const Plan plan = Plan::of(pipeline);
  for (std::size_t i = 0; i < plan.steps.size() && trial_count != std::ssize(model.transforms);
       ++i) {
    const Step& step = plan.steps[i];
    set = entering(std::move(set), options.seed, i);
    naming_stage(step.call, [&] {
      const Learner* learner = step.learner();
      if (learner == nullptr) {
        set = std::get<Augmenter>(step.operation).apply(set);
      } else if (learner == plan.estimator()) {
        model.estimator = fit_estimator(*learner, set);
      } else {
        const FittedPointer& fitted = model.transforms.emplace_back(learner->fit(set));
        if (i + 1 == plan.steps.size()) return;
        Matrix output = fitted->apply(set.samples.view());
        set = leaving(std::move(set), *learner, std::move(output));
      }
    });
  }
  return model;
}

}  // namespace

void check_task(const Dataset& data, std::span<const Index> rows, const FitOptions& options) {
  const std::vector<int> classes = classes_in(data, rows);
  if (classes.empty()) throw InputError("{} has no training samples", data.source);
  if (options.hidden && !data.has_images()) {
    throw InputError("completion needs images, but {} holds rows of numbers", data.source);
  }
  if (classes.size() == 1 && !options.hidden) {
    throw InputError(
        "the training samples are all of one class, '{}'; telling apart takes two or more, such "
        "as a subfolder for each",
        data.classes[classes.front()]);
  }
}

void check_pipeline(const Workspace& workspace, const Pipeline& pipeline,
                    std::span<const Index> rows, const FitOptions& options) {
  if (rows.empty() || options.hidden || pipeline.has_estimator()) {
    check_task(workspace.data(), rows, options);
  }
  const std::vector<int> classes = classes_in(workspace.data(), rows);
  for (const Pipeline& setting : pipeline.settings()) {
    const Plan plan = Plan::of(setting);
    if (options.hidden) plan.require_completion();
    plan.check({.rows = std::ssize(rows) * (plan.images.mirrors ? 2 : 1),
                .width = workspace.form(setting, rows).width,
                .classes = static_cast<int>(classes.size())});
  }
}

Model fit_model(const Workspace& workspace, const Pipeline& pipeline, std::span<const Index> rows,
                const FitOptions& options) {
  check_pipeline(workspace, pipeline, rows, options);
  return fit_steps(workspace, pipeline, rows, options, std::nullopt);
}

Model fit_transforms(const Workspace& workspace, const Pipeline& pipeline,
                     std::span<const Index> rows, Index count, const FitOptions& options) {
  return fit_steps(workspace, pipeline, rows, options, count);
}

bool has_gradient(const Pipeline& pipeline) {
  const Plan plan = Plan::of(pipeline);
  return plan.estimator() != nullptr && plan.estimator()->check_gradient;
}

GradientCheck check_gradient(const Workspace& workspace, const Pipeline& pipeline,
                             std::span<const Index> rows, const FitOptions& options) {
  GradientCheck check;
  fit_steps(workspace, pipeline, rows, options, std::nullopt,
            [&](const Learner& net, const TrainingSet& set) {
              check = net.check_gradient(set);
              return nullptr;
            });
  return check;
}

TrainingSet entering(TrainingSet set, Seed seed, std::size_t position) {
  set.seed = random_stream(seed, position)();
  return set;
}

TrainingSet leaving(TrainingSet set, const Learner& learner, SharedRows output) {
  set.samples = std::move(output);
  if (!learner.keeps_pixels) set.shape.reset();
  return set;
}

}  // namespace facespan
