#pragma once

#include <string>
#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

// SHA-256, as 64 lower-case hexadecimal digits.
std::string sha256(std::string_view bytes);

// Reads in pieces, so a file of any size takes little memory. Throws InputError if it cannot.
std::string sha256_of_file(const Path& path);

}  // namespace facespan
