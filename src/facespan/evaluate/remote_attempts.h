#pragma once

// An experiment's attempts, made on other machines.

#include "facespan/evaluate/experiment.h"
#include "facespan/evaluate/study.h"

namespace facespan {

inline const std::string kEvaluationJob = "evaluate";

// As attempt_here(). Each split of each entry is a task; where those are too few to occupy the
// workers, shards of settings are tasks first. Workers read `source` at the same absolute paths.
void attempt_on(Workers& workers, const DataSource& source, const Experiment& experiment,
                const TakeAttempt& take);

// The worker's side. Throws InputError if its data or networks are not the client's.
TaskRunner open_evaluation_job(std::string_view setup);

}  // namespace facespan
