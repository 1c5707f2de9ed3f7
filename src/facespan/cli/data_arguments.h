#pragma once

#include "facespan/cli/parser.h"
#include "facespan/data/read_dataset.h"

namespace facespan::cli {

// The options that say how DATA is read, alike for every command that takes a labelled set.
void declare_data_options(Parser& parser, DataOptions& options);

}  // namespace facespan::cli
