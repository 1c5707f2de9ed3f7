#pragma once

// Many settings fitted on the same rows, for less than each would cost alone.

#include "facespan/pipeline/fitting.h"

namespace facespan {

// Takes one setting's outputs: as Model::scores() gives them, or for completion the hidden pixels.
using TakeOutputs = std::function<void(std::size_t setting, const Matrix& outputs)>;

// Fits each setting, which must end in an estimator, on `training`, and hands over its outputs for
// `queries`. Settings share the stages that they start with, and stages take their shortcuts.
void try_settings(const Workspace& workspace, std::span<const Pipeline> settings,
                  std::span<const Index> training, std::span<const Index> queries,
                  const FitOptions& options, const TakeOutputs& take);

// Equal for settings that differ only where a stage has a shortcut, so that trying them together
// costs little more than trying one.
std::string shortcut_key(const Pipeline& setting);

// Whether try_leaving_out() takes the setting: its estimator can, and nothing else is fitted.
bool leaves_out_exactly(const Pipeline& setting);

// As try_settings(), but before the queries' outputs come those of each training row from a fit
// without that row's bundle. Nothing is refitted for them.
void try_leaving_out(const Workspace& workspace, std::span<const Pipeline> settings,
                     std::span<const Index> training, std::span<const Index> queries,
                     const FitOptions& options, const TakeOutputs& take);

}  // namespace facespan
