#pragma once

#include <string>
#include <vector>

#include "facespan/core/files.h"

namespace facespan::cli {

struct RecipeSetting {
  std::string option;               // Its long name, without the dashes.
  std::vector<std::string> values;  // As they would be typed.
  int line = 0;
};

// Reads a TOML file of a command's options. Throws InputError, naming the line, if it is not one.
std::vector<RecipeSetting> read_recipe(const Path& path);

}  // namespace facespan::cli
