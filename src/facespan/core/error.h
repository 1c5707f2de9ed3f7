#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace facespan {

// The call or its input was wrong. The message says what, with the values, and what to do next.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace facespan
