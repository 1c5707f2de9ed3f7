#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace facespan {

using Path = std::filesystem::path;

// An input that a batch passed over, and why.
struct Skipped {
  Path path;
  std::string cause;
};

// These throw InputError with the path and the system's reason.
std::string read_file(const Path& path);
void make_folder(const Path& folder);

// Writes the file whole or not at all, making its folder if need be.
void write_file(const Path& path, std::string_view bytes);

// In lower case, with the dot: ".jpg".
std::string extension_of(const Path& path);

Path numbered_name(const Path& file, int number);  // "a-2.jpg"

// Whether `path` is `root` or lies below it. Links are not followed.
inline bool lies_within(const Path& path, const Path& root) {
  return std::ranges::mismatch(root, path).in1 == root.end();
}

}  // namespace facespan

// Prints a path as it is, with no quotes.
template <>
struct fmt::formatter<facespan::Path> : fmt::formatter<std::string_view> {
  auto format(const facespan::Path& path, format_context& context) const {
    return formatter<std::string_view>::format(path.native(), context);
  }
};
