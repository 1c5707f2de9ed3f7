#pragma once

// For this module's sources: the fields of binary files.

#include <cstdint>
#include <string>
#include <string_view>

#include "facespan/core/error.h"

namespace facespan::metadata {

enum class Order { kBig, kLittle };

// Throws InputError unless it lies within `bytes`.
inline std::string_view slice(std::string_view bytes, std::size_t start, std::size_t size) {
  if (start > bytes.size() || size > bytes.size() - start)
    throw InputError("its metadata is damaged");
  return bytes.substr(start, size);
}

inline std::size_t number_at(std::string_view bytes, std::size_t start, int size,
                             Order order = Order::kBig) {
  const std::string_view field = slice(bytes, start, size);
  std::size_t number = 0;
  for (int i = 0; i < size; ++i)
    number =
        number << 8 | static_cast<std::uint8_t>(field[order == Order::kBig ? i : size - 1 - i]);
  return number;
}

inline std::string bytes_of(std::size_t number, int size, Order order = Order::kBig) {
  std::string field(size, '\0');
  for (int i = 0; i < size; ++i, number >>= 8)
    field[order == Order::kBig ? size - 1 - i : i] = static_cast<char>(number & 0xFF);
  return field;
}

// Puts `value` in the place of `part`, which is a view of `bytes`, and fills the rest with zeros.
// Nothing moves, so the offsets that a file holds stay right.
inline void overwrite(std::string& bytes, std::string_view part, std::string value) {
  if (part.empty()) return;
  value.resize(part.size());
  value.copy(bytes.data() + (part.data() - bytes.data()), value.size());
}

}  // namespace facespan::metadata
