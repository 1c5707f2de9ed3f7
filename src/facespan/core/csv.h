#pragma once

#include <span>
#include <string>

#include "facespan/core/files.h"

namespace facespan {

// One line of a CSV file, with its line end. Text that a spreadsheet would run as a formula gets an
// apostrophe before it; numbers stay as they are. Bytes that are not UTF-8 are spelt out.
std::string csv_row(std::span<const std::string> cells);

// An absolute path for a cell that is read back. One that is not UTF-8 becomes a file: URI.
std::string path_cell(const Path& path);

// A cell's text as it was before csv_row() guarded it.
std::string unguarded(const std::string& cell);

}  // namespace facespan
