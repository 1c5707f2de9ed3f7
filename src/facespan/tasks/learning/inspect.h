#pragma once

#include "facespan/data/read_dataset.h"
#include "facespan/data/summary.h"

namespace facespan {

struct InspectOptions {
  DataOptions reading;
  Path sheets;  // A folder for contact sheets of each class.
};

struct Inspection {
  Dataset data;
  DataSummary summary;
  std::vector<Path> sheets;
};

// What a labelled set holds, and its flaws.
Inspection inspect(const Path& data, const InspectOptions& options = {});

}  // namespace facespan
