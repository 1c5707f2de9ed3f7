#pragma once

// For this module's sources: the gallery's file and its tables.

#include <SQLiteCpp/SQLiteCpp.h>

#include <memory>

#include "facespan/core/files.h"

namespace facespan {

// Opens a gallery's file, which must exist, and gives an empty one its tables. Throws InputError if
// it is another kind of file or a newer facespan wrote it.
std::unique_ptr<SQLite::Database> open_database(const Path& path);

std::unique_ptr<SQLite::Database> open_memory_database();

// Makes an empty file that only its owner may read, unless there is a file already.
void create_private_file(const Path& path);

}  // namespace facespan
