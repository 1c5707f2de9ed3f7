#pragma once

#include <cstdio>
#include <memory>

namespace facespan {

// A temporary file to write and read, which goes when it is closed. Unlike std::tmpfile() it lies
// in TMPDIR. Null, with errno set, if it cannot be made.
std::shared_ptr<std::FILE> unnamed_file();

}  // namespace facespan
