#pragma once

#include "facespan/pipeline/model.h"
#include "facespan/pipeline/workspace.h"

namespace facespan {

struct FitOptions {
  std::optional<Half> hidden;  // Set to learn to complete images instead of naming classes.
  Seed seed = 0;
};

// Throws InputError unless the rows have classes to tell apart, or images to complete.
void check_task(const Dataset& data, std::span<const Index> rows, const FitOptions& options);

// Throws InputError for what some setting of the pipeline is sure to refuse of these training rows.
// It describes only one of them, so it is quick.
void check_pipeline(const Workspace& workspace, const Pipeline& pipeline,
                    std::span<const Index> rows, const FitOptions& options = {});

// Fits a pipeline with no open option on those of `rows` that it can use, and sees no others.
// Any thread may call it.
Model fit_model(const Workspace& workspace, const Pipeline& pipeline, std::span<const Index> rows,
                const FitOptions& options = {});

// As fit_model, on part of the training rows, and only as far as the first `count` transforms.
Model fit_transforms(const Workspace& workspace, const Pipeline& pipeline,
                     std::span<const Index> rows, Index count, const FitOptions& options);

// Whether a pipeline with no open option ends in a net.
bool has_gradient(const Pipeline& pipeline);

// Fits the stages before that net, and checks its gradient on the rows as they reach it.
GradientCheck check_gradient(const Workspace& workspace, const Pipeline& pipeline,
                             std::span<const Index> rows, const FitOptions& options = {});

// The two halves of fitting step number `position`: giving it the rows, and taking what it makes.
TrainingSet entering(TrainingSet set, Seed seed, std::size_t position);
TrainingSet leaving(TrainingSet set, const Learner& learner, SharedRows output);

}  // namespace facespan
