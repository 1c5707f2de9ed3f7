#pragma once

#include <nlohmann/json.hpp>

namespace facespan {

// Keeps fields in the order they were added, so documents read from the top.
using Json = nlohmann::ordered_json;

}  // namespace facespan
