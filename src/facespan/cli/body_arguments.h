#pragma once

#include "facespan/cli/context.h"
#include "facespan/gallery/body_naming.h"

namespace facespan::cli {

// How the commands that follow bodies put names to them.
struct NamingArgs {
  Path gallery;
  std::string person;
  IdentifierOptions options;

  void declare(Parser& parser);

  // Nobody is named if no gallery was asked for and the usual one is not there.
  Naming naming() const;
};

}  // namespace facespan::cli
