#pragma once

#include "facespan/core/files.h"
#include "facespan/report/charts/chart.h"

namespace facespan {

// `text` as it may stand in HTML or XML.
std::string markup_text(const std::string& text);

// Writes an SVG file for each chart, named by its title. Throws InputError, and writes none, if
// one would replace a file that is no earlier chart.
void write_charts(std::span<const Chart> charts, const Path& folder);

}  // namespace facespan
