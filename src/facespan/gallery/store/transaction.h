#pragma once

#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

// Makes the changes of `change` whole or not at all. Throws InputError if they cannot be written.
// Every function of this folder that writes belongs in one.
void transact(Gallery& gallery, const std::function<void()>& change);

// Writes the file anew, as SQLite can leave old copies of rows in the unused parts of pages. Throws
// std::runtime_error.
void rewrite_file(Gallery& gallery);

}  // namespace facespan
