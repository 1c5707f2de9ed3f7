#include "facespan/gallery/store/database.h"

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/changes.h"
#include "facespan/gallery/store/migration.h"
#include "facespan/gallery/store/saved_people.h"
#include "facespan/gallery/store/visits.h"

namespace facespan {
namespace {

// One thread at a time uses a connection, and SQLite's lock around each call slows long reads.
const int kOpenFlags = SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX;

// What is deleted is overwritten, and no face is ever written to a temporary file.
constexpr const char* kSettings =
    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";

// docs/file-formats.md describes the columns.
constexpr const char* kSchema = R"(
  CREATE TABLE identity (id INTEGER NOT NULL);
  INSERT INTO identity VALUES (random());
  CREATE TABLE encoders (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL UNIQUE,
    in_use INTEGER NOT NULL);
  CREATE TABLE calibrations (
    fingerprint TEXT PRIMARY KEY,
    data BLOB NOT NULL);
  CREATE TABLE media (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    width INTEGER NOT NULL, height INTEGER NOT NULL,
    seconds REAL,
    face_count INTEGER NOT NULL,
    scanned INTEGER NOT NULL DEFAULT 0,
    hash BLOB,
    taken TEXT,
    shot TEXT,
    coded_key TEXT,
    version INTEGER NOT NULL DEFAULT 1,
    taken_from INTEGER NOT NULL DEFAULT 0,
    date TEXT,
    date_from INTEGER,
    turns INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX media_by_version ON media (version);
  CREATE INDEX media_by_coded_key ON media (coded_key) WHERE coded_key IS NOT NULL;
  CREATE INDEX media_by_shot ON media (shot);
  CREATE TABLE roots (path TEXT PRIMARY KEY);
  CREATE TABLE excluded_folders (path TEXT PRIMARY KEY);
  CREATE TABLE folders (
    path TEXT PRIMARY KEY,
    search TEXT NOT NULL);
  CREATE TABLE files (
    path TEXT PRIMARY KEY,
    media INTEGER NOT NULL REFERENCES media ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    search TEXT);
  CREATE INDEX files_by_media ON files (media);
  CREATE INDEX files_by_content ON files (bytes, sha256);
  CREATE TABLE companions (
    path TEXT PRIMARY KEY,
    photo TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    modified INTEGER NOT NULL);
  CREATE INDEX companions_by_photo ON companions (photo);
  CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    media INTEGER NOT NULL REFERENCES media ON DELETE CASCADE,
    x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
    confidence REAL NOT NULL,
    landmarks BLOB NOT NULL,
    quality REAL NOT NULL,
    time REAL, start REAL, end REAL,
    name TEXT,
    name_key TEXT,
    refused TEXT,
    state INTEGER NOT NULL DEFAULT 0,
    cluster INTEGER NOT NULL DEFAULT 0,
    pinned INTEGER NOT NULL DEFAULT 0,
    sharpness REAL,
    filed_as TEXT,
    filed_at INTEGER,
    successor INTEGER,
    version INTEGER NOT NULL DEFAULT 1,
    confirmed INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX faces_by_filing ON faces (filed_as, filed_at) WHERE filed_as IS NOT NULL;
  CREATE INDEX faces_by_media ON faces (media);
  CREATE INDEX faces_by_place ON faces (x, y);
  CREATE INDEX faces_by_name ON faces (name_key, state, quality) WHERE name_key IS NOT NULL;
  CREATE INDEX faces_by_cluster ON faces (cluster, state, quality) WHERE name_key IS NULL;
  CREATE INDEX faces_with_refusals ON faces (id) WHERE refused IS NOT NULL;
  CREATE INDEX faces_by_version ON faces (version);

  CREATE TABLE embeddings (
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    encoder INTEGER NOT NULL REFERENCES encoders ON DELETE CASCADE,
    vector BLOB NOT NULL,
    UNIQUE (face, encoder));
  CREATE TABLE pictures (
    face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    jpeg BLOB NOT NULL);
  CREATE TABLE erased (
    media INTEGER NOT NULL REFERENCES media ON DELETE CASCADE,
    x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
    start REAL, end REAL,
    filed_as TEXT);
  CREATE INDEX erased_by_media ON erased (media);
  CREATE TABLE consents (name_key TEXT PRIMARY KEY);
  CREATE TABLE outputs (
    path TEXT NOT NULL,
    name_key TEXT NOT NULL,
    PRIMARY KEY (path, name_key)) WITHOUT ROWID;

  CREATE TABLE clustering (
    settings TEXT NOT NULL,
    last_face INTEGER NOT NULL);
  CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT,
    former_name TEXT);
  CREATE TABLE former_labels (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    name TEXT, refused TEXT, state INTEGER NOT NULL, cluster INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    confirmed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (edit, face)) WITHOUT ROWID;
  CREATE INDEX former_labels_by_face ON former_labels (face);
)";

int pragma(SQLite::Database& database, const std::string& name) {
  return database.execAndGet("PRAGMA " + name).getInt();
}

void create_tables(SQLite::Database& database) {
  database.exec("PRAGMA page_size = 16384");  // Embeddings and pictures fill smaller pages badly.
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  if (pragma(database, "schema_version") != 0) return;  // Another process was first.
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {} {} {} {}",
                            kApplicationId, kGalleryFormat, kSchema, kChangeLog, kBirths,
                            kSavedPeople));
  database.exec(kVisitTables);
  transaction.commit();
}

// A file that cannot be written, as on a backup disk, is read through a copy that cannot be either.
void bring_up_to_date(Gallery& gallery) {
  try {
    migrate(gallery);
    return;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() != SQLITE_READONLY && error.getErrorCode() != SQLITE_CANTOPEN) throw;
  }
  auto& [database, idle] = connection_of(gallery);
  auto copy = std::make_unique<SQLite::Database>(":memory:", kOpenFlags);
  copy->exec(fmt::format("PRAGMA page_size = {}", pragma(*database, "page_size")));
  SQLite::Backup(*copy, *database).executeStep();
  idle.clear();
  database = std::move(copy);
  migrate(gallery);
  database->exec(fmt::format("{}; PRAGMA query_only = ON", kSettings));
}

}  // namespace

void open_database(Gallery& gallery) {
  const Path& path = gallery.path();
  auto& database = connection_of(gallery).database;
  try {
    // Absolute, so that a file named "file:a" is a file.
    database = std::make_unique<SQLite::Database>(std::filesystem::absolute(path).native(),
                                                  kOpenFlags, kLockWaitMilliseconds);
    database->exec(kSettings);
    // Reading first undoes what a killed process left half written, which may be everything.
    if (pragma(*database, "page_count") == 0) create_tables(*database);
    if (pragma(*database, "application_id") != kApplicationId) {
      throw InputError("{} is a database, but not a facespan gallery", path);
    }
    const int format = pragma(*database, "user_version");
    if (format < kOldestGalleryFormat || format > kGalleryFormat) {
      throw InputError("{} has gallery format {}, and this facespan reads up to format {}; {}",
                       path, format, kGalleryFormat,
                       format > kGalleryFormat ? "upgrade it" : "enrol into a new gallery");
    }
    if (format < kGalleryFormat) bring_up_to_date(gallery);
  } catch (const SQLite::Exception& error) {
    throw InputError("cannot open the gallery {}: {}", path, error.what());
  }
}

std::unique_ptr<SQLite::Database> open_memory_database() {
  auto database = std::make_unique<SQLite::Database>(":memory:", kOpenFlags);
  database->exec(kSettings);
  create_tables(*database);
  return database;
}

void create_private_file(const Path& path) {
  namespace fs = std::filesystem;
  make_folder(path.parent_path());
  // Without opening it: closing any descriptor of a file drops all the locks that the process holds
  // on it, also those of other threads' connections.
  if (mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) != 0 && errno != EEXIST) {
    throw InputError("cannot write the gallery {}: {}", path, std::strerror(errno));
  }
  // An empty file that was made beforehand becomes the gallery too.
  if (fs::is_regular_file(path) && fs::is_empty(path)) {
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  }
}

void for_each_path(const Gallery& gallery, const std::string& table, const Path& root,
                   const std::function<void(const Path&)>& take) {
  const std::string select = "SELECT path FROM " + table + " WHERE path ";
  if (Sql(gallery, select + "= ?", root).step()) take(root);
  for (Path after = root / "";;) {
    const std::vector<Path> page =
        Sql(gallery, select + "> ? AND path < rtrim(?, '/') || '0' ORDER BY path LIMIT 1024", after,
            root)
            .rows(path_in);
    if (page.empty()) return;
    std::ranges::for_each(page, take);
    after = page.back();
  }
}

Connection::Statements::node_type Sql::prepared(const Gallery& gallery, const std::string& text) {
  auto& [database, idle] = connection_of(gallery);
  const auto known = idle.find(text);
  return idle.extract(known != idle.end() ? known
                                          : idle.emplace(text, SQLite::Statement(*database, text)));
}

Sql::~Sql() {
  node_.mapped().tryReset();
  node_.mapped().clearBindings();
  idle_.insert(std::move(node_));
}

std::optional<std::string> Sql::optional_text(int column) const {
  return is_null(column) ? std::nullopt : std::optional(text(column));
}

std::optional<TimeSpan> Sql::span(int first) const {
  return is_null(first) ? std::nullopt : std::optional(TimeSpan{number(first), number(first + 1)});
}

Eigen::Map<const Vector> Sql::floats(int column) const {
  const SQLite::Column blob = node_.mapped().getColumn(column);
  return {static_cast<const float*>(blob.getBlob()), blob.getBytes() / Index{sizeof(float)}};
}

std::optional<std::int64_t> Sql::first() {
  return step() && !is_null(0) ? std::optional(integer(0)) : std::nullopt;
}

std::vector<std::int64_t> Sql::all() {
  return rows([](const Sql& row) { return row.integer(0); });
}

}  // namespace facespan
