#pragma once

#include "facespan/core/json.h"
#include "facespan/data/dataset.h"
#include "facespan/data/summary.h"

namespace facespan {

// The "data" of a document: its source, counts, hash, and the files that were skipped.
Json data_json(const Dataset& data);

// What `inspect` prints.
Json inspection_json(const Dataset& data, const DataSummary& summary);

}  // namespace facespan
