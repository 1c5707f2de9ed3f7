#pragma once

#include "bindings.h"
#include "facespan/core/workers.h"

namespace facespan::python {

// The Workers of a facespan._dask.Cluster; null for None. The cluster must outlive them.
std::unique_ptr<Workers> workers_of(nb::handle cluster);

}  // namespace facespan::python
