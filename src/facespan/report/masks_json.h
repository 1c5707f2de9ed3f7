#pragma once

#include "facespan/core/json.h"
#include "facespan/face/hide/mask.h"

namespace facespan {

// The fields that a file's line gains from its blurred copy.
Json masks_json(const Masks& masks);

// From such lines, as a user has edited them: one after another, or as a list. Lines of files that
// were skipped count for nothing. Throws InputError, which calls them `source`.
std::vector<Masks> masks_from(std::string_view text, const Path& source);

}  // namespace facespan
