#pragma once

#include "facespan/body/body_follower.h"
#include "facespan/gallery/identifier.h"

namespace facespan {

// Names bodies by their faces. `person` is one of the gallery's to keep alone, or empty for all.
// Throws InputError if the gallery is empty or lacks that person.
Naming naming_from(const Gallery& gallery, const ReaderOptions& reader,
                   const IdentifierOptions& options, const std::string& person = "");

}  // namespace facespan
