#pragma once

#include <optional>
#include <string_view>

namespace facespan {

// The side on which a set's own split puts a sample.
enum class Part { kTraining, kValidation, kTest };

// Reads the usual names in any letter case: "train", "val", "test", FER2013's "PublicTest", ...
std::optional<Part> part_named(std::string_view name);

}  // namespace facespan
