#include "facespan/pipeline/safetensors.h"

#include <bit>
#include <cstring>
#include <utility>

#include "facespan/core/error.h"
#include "facespan/core/json_values.h"

namespace facespan {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

using Length = std::uint64_t;
constexpr Length kMaxHeader = 100'000'000;  // The format's own limit.
constexpr const char* kMetadata = "__metadata__";

struct Parts {
  nlohmann::json header;
  std::string_view values;
};

Parts split(std::string_view bytes) {
  Length length = 0;
  if (bytes.size() > sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  if (length == 0 || length > kMaxHeader || bytes[sizeof length] != '{') {
    throw InputError("it is not a safetensors file");
  }
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) throw InputError("it is truncated within its header");
  Parts parts{nlohmann::json::parse(bytes.substr(0, length), nullptr, false), bytes.substr(length)};
  if (!parts.header.is_object()) throw InputError("its header is damaged");
  return parts;
}

Matrix decode_matrix(const std::string& name, const nlohmann::json& entry,
                     std::string_view values) {
  const auto pair_in = [&](const char* field) {
    const nlohmann::json& pair = entry.at(field);
    return std::pair<Length, Length>(count_in(pair.at(0), field), count_in(pair.at(1), field));
  };
  const auto [rows, columns] = pair_in("shape");
  const auto [start, end] = pair_in("data_offsets");
  if (end > values.size()) throw InputError("it is truncated within the tensor '{}'", name);
  const Length count = (end - start) / sizeof(float);
  if (entry.at("dtype") != "F32" || entry.at("shape").size() != 2 || start >= end || rows == 0 ||
      rows > count || columns > count / rows || rows * columns * sizeof(float) != end - start) {
    throw InputError("its header is damaged at the tensor '{}'", name);
  }
  Matrix matrix(rows, columns);
  std::memcpy(matrix.data(), values.data() + start, end - start);
  return matrix;
}

}  // namespace

std::string encode_safetensors(const Safetensors& contents) {
  Json header{{kMetadata, contents.metadata}};
  Length size = 0;
  for (const auto& [name, matrix] : contents.tensors.entries()) {
    const Length start = std::exchange(size, size + matrix.size() * sizeof(float));
    header[name] = {{"dtype", "F32"},
                    {"shape", {matrix.rows(), matrix.cols()}},
                    {"data_offsets", {start, size}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the values, for readers that map the file.
  const Length length = text.size();

  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes.reserve(sizeof length + length + size);
  bytes += text;
  for (const auto& [name, matrix] : contents.tensors.entries()) {
    bytes.append(reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(float));
  }
  return bytes;
}

Metadata decode_metadata(std::string_view bytes) try {
  const Parts parts = split(bytes);
  return parts.header.contains(kMetadata) ? parts.header[kMetadata].get<Metadata>() : Metadata();
} catch (const nlohmann::json::exception&) {
  throw InputError("its metadata is damaged");
}

Tensors decode_tensors(std::string_view bytes) try {
  const Parts parts = split(bytes);
  Tensors tensors;
  Length claimed = 0;
  for (const auto& [name, entry] : parts.header.items()) {
    if (name == kMetadata) continue;
    Matrix matrix = decode_matrix(name, entry, parts.values);
    claimed += matrix.size() * sizeof(float);
    // Tensors that overlapped could make a small file fill the memory.
    if (claimed > parts.values.size()) break;
    tensors.put(name, std::move(matrix));
  }
  if (claimed != parts.values.size()) {
    throw InputError("it is damaged: its header does not account for its length");
  }
  return tensors;
} catch (const nlohmann::json::exception&) {
  throw InputError("its header is damaged");
}

}  // namespace facespan
