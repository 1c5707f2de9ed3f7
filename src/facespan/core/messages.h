#pragma once

// What passes between a client and its Workers. Both ends run one version of facespan.

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "facespan/core/json.h"

namespace facespan {

// As CBOR, which unlike JSON text keeps every bit of a number and every byte of a file's name.
std::string encode_message(const Json& message);
Json decode_message(std::string_view bytes);

// Many plain values as one field, which is far quicker than a field for each.
template <class Value>
  requires std::is_trivially_copyable_v<Value>
Json packed(std::span<const Value> values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary(std::vector<std::uint8_t>(first, first + values.size_bytes()));
}

template <class Value>
  requires std::is_trivially_copyable_v<Value>
std::vector<Value> unpacked(const Json& field) {
  const std::vector<std::uint8_t>& bytes = field.get_binary();
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

}  // namespace facespan
