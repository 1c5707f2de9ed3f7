#include "facespan/gallery/database.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "facespan/core/error.h"

namespace facespan {
namespace {

constexpr int kApplicationId = 0x4653504E;  // "FSPN"
constexpr int kSchemaVersion = 1;
constexpr int kLockWaitMilliseconds = 60'000;

// What is deleted is overwritten, and no face is ever written to a temporary file.
constexpr const char* kSettings =
    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";

// docs/gallery.md describes the columns.
constexpr const char* kSchema = R"(
  CREATE TABLE encoder (name TEXT NOT NULL, fingerprint TEXT NOT NULL);
  CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE);
  CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    face_count INTEGER NOT NULL,
    UNIQUE (sha256, person));
  CREATE INDEX photos_by_person ON photos (person, path);
  CREATE TABLE faces (
    id INTEGER PRIMARY KEY,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
    confidence REAL NOT NULL,
    landmarks BLOB NOT NULL,
    embedding BLOB NOT NULL);
  CREATE INDEX faces_by_photo ON faces (photo);
)";

int pragma(SQLite::Database& database, const std::string& name) {
  return database.execAndGet("PRAGMA " + name).getInt();
}

void create_tables(SQLite::Database& database) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  if (pragma(database, "schema_version") != 0) return;  // Another process was first.
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                            kApplicationId, kSchemaVersion, kSchema));
  transaction.commit();
}

}  // namespace

std::unique_ptr<SQLite::Database> open_database(const Path& path) {
  try {
    // Absolute, so that a file named ":memory:" or "file:a" is a file.
    auto database = std::make_unique<SQLite::Database>(
        std::filesystem::absolute(path).native(), SQLite::OPEN_READWRITE, kLockWaitMilliseconds);
    database->exec(kSettings);
    // Reading first undoes what a killed process left half written, which may be everything.
    if (pragma(*database, "page_count") == 0) create_tables(*database);
    if (pragma(*database, "application_id") != kApplicationId) {
      throw InputError("{} is a database, but not a facespan gallery", path);
    }
    if (const int version = pragma(*database, "user_version"); version > kSchemaVersion) {
      throw InputError("{} has gallery format {}, and this facespan reads up to {}; upgrade it",
                       path, version, kSchemaVersion);
    }
    return database;
  } catch (const SQLite::Exception& error) {
    throw InputError("cannot open the gallery {}: {}", path, error.what());
  }
}

std::unique_ptr<SQLite::Database> open_memory_database() {
  auto database = std::make_unique<SQLite::Database>(":memory:", SQLite::OPEN_READWRITE);
  database->exec(kSettings);
  create_tables(*database);
  return database;
}

void create_private_file(const Path& path) {
  namespace fs = std::filesystem;
  make_folder(path.parent_path());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) throw InputError("cannot write the gallery {}: {}", path, std::strerror(errno));
  close(file);
  // An empty file that was made beforehand becomes the gallery too.
  if (fs::is_regular_file(path) && fs::is_empty(path)) {
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  }
}

}  // namespace facespan
