#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/demo.h"

namespace facespan {

// The document of `evaluate`, in one form for every task.
Json evaluated_json(const Evaluated& evaluated);

Json demo_json(const Demo& demo);

}  // namespace facespan
