#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "facespan/core/error.h"
#include "facespan/core/json.h"

namespace facespan {

// On one line. A file's name need not be valid UTF-8, which JSON must be.
inline std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// For JSON from a file, as the library would convert any number to any type unchecked.
template <class AnyJson>
std::int64_t count_in(const AnyJson& value, std::string_view name, double most = 1e15) {
  const double number = value.is_number() ? value.template get<double>() : -1;
  if (number < 0 || number > most || number != std::floor(number)) {
    throw InputError("its '{}' is not a whole number from 0 to {:g}", name, most);
  }
  return static_cast<std::int64_t>(number);
}

}  // namespace facespan
