#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/bodies/actions.h"
#include "facespan/tasks/bodies/practice_log.h"

namespace facespan {

// The document of `actions`.
Json actions_json(const Actions& all);

// Its `videos`, the `results` of its throws by their ids, and its `shooters` with their days.
Json practice_json(const PracticeLog& log);

// A page for a coach. It is written to the options' `report`, if they have one.
void write_report(const Actions& all);

std::string counts_text(const PlayerActions& player);  // "7 dribbles, 0 passes, 1 shot"
std::string shot_text(const FoundThrow& found);        // "free throw, made"

}  // namespace facespan
