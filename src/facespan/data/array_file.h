#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/core/matrix.h"
#include "facespan/core/plugin.h"

namespace facespan {

// Larger arrays are refused by what their header says, before any is unpacked.
constexpr std::uint64_t kMaxArrayBytes = 4ULL << 30U;

// A named array of a MATLAB or NumPy file: numbers, left in the type they were stored in, or texts.
struct Array {
  using Decoder = double (*)(const char* bytes, Index position);

  std::string name;
  std::vector<Index> shape;
  bool column_major = false;
  std::string bytes;
  Decoder decoder = nullptr;  // Null for texts.
  std::vector<std::string> texts;

  Index size() const;
  double at(Index position) const { return decoder(bytes.data(), position); }
};

template <class Number>
double decode_as(const char* bytes, Index position) {
  Number value;
  std::memcpy(&value, bytes + position * sizeof value, sizeof value);
  return static_cast<double>(value);
}

// These pass over what is neither numbers nor texts, and throw InputError if the file is damaged.
struct ArraysPlugin {
  static constexpr auto kName = "arrays";

  std::vector<Array> (*read_mat)(const Path& path);
  std::vector<Array> (*read_npz)(const Path& path);
};

}  // namespace facespan
