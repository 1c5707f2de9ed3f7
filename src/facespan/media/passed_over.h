#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace facespan {

// What a batch found in its folders and had no reason to read.
struct PassedOver {
  std::map<std::string, std::int64_t> extensions;  // Files of other kinds: ".txt", or "" for none.
  std::int64_t companions = 0;  // RAW files and Live Photos' clips, whose photos were read instead.
  std::int64_t own_copies = 0;  // What facespan wrote.
  std::int64_t folders = 0;     // Bins, thumbnails and hidden ones.

  bool empty() const { return *this == PassedOver(); }
  void tell() const;  // As a note, unless it is empty.

  PassedOver& operator+=(const PassedOver& other);
  bool operator==(const PassedOver&) const = default;
};

}  // namespace facespan
