#pragma once

#include "facespan/cli/context.h"
#include "facespan/gallery/results.h"

namespace facespan::cli {

void note_paths(std::string_view heading,
                std::span<const Path> paths);  // Nothing if there are none.

// Tells what forgetting has left for the user to see to.
void report_remains(const Remains& remains, const Path& gallery, Context& context);

}  // namespace facespan::cli
