#pragma once

#include <span>
#include <string>

namespace facespan {

// One line of a CSV file, with its line end. Text that a spreadsheet would run as a formula gets an
// apostrophe before it; numbers stay as they are.
std::string csv_row(std::span<const std::string> cells);

// A cell's text as it was before csv_row() guarded it.
std::string unguarded(const std::string& cell);

}  // namespace facespan
