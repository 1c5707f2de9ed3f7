#pragma once

#include <string>
#include <vector>

#include "facespan/cli/context.h"

namespace facespan::cli {

using TextTable = std::vector<std::vector<std::string>>;

// Prints the rows with their columns lined up to the right. The last column, which is for names of
// any length, is left as it is.
void say_table(Context& context, const TextTable& rows);

}  // namespace facespan::cli
