#pragma once

// Bringing a gallery of an earlier format up to date.

namespace SQLite {
class Database;
}

namespace facespan {

constexpr int kGalleryFormat = 4;
constexpr int kOldestGalleryFormat = 2;

// From any earlier format, in one transaction. It needs neither photos nor networks.
void migrate(SQLite::Database& database);

}  // namespace facespan
