#pragma once

#include <fmt/format.h>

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

}  // namespace facespan

// Prints a path as it is, with no quotes.
template <>
struct fmt::formatter<facespan::Path> : fmt::formatter<std::string_view> {
  auto format(const facespan::Path& path, format_context& context) const {
    return formatter<std::string_view>::format(path.native(), context);
  }
};
