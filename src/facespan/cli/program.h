#pragma once

#include <span>

#include "facespan/cli/context.h"

namespace facespan::cli {

// Runs the command that `arguments` name after the program itself, and returns its exit code.
int run_program(std::span<char*> arguments, const Connect& connect = {});

}  // namespace facespan::cli
