#pragma once

#include "facespan/tasks/engine.h"
#include "facespan/tasks/input.h"

namespace facespan {

// Adds the person's face from each photo in memory or embedded photo, as an edit that can be
// undone.
Enrollment enroll_in_memory(Engine& engine, const std::string& person, const Inputs& photos,
                            const EnrollOptions& options);

}  // namespace facespan
