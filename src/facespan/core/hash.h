#pragma once

#include <span>
#include <string>
#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

// SHA-256, as 64 lower-case hexadecimal digits.
std::string sha256(std::string_view bytes);
std::string sha256_of_parts(std::span<const std::string_view> parts);  // As if they were joined.

// Reads in pieces, so a file of any size takes little memory. Throws InputError if it cannot.
std::string sha256_of_file(const Path& path);

}  // namespace facespan
