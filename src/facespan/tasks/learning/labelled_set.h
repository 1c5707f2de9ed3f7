#pragma once

#include <variant>

#include "facespan/evaluate/auto.h"
#include "facespan/evaluate/study.h"

namespace facespan {

// Files to read, or samples in memory.
using LabelledSet = std::variant<DataSource, Dataset>;

// Throws InputError for a detector, an encoder or a limit that none of the pipelines would use.
void refuse_unused_networks(std::span<const PipelineOrAuto> pipelines,
                            const NetworkOptions& networks);

}  // namespace facespan
