#include "facespan/gallery/store/migration.h"

#include <sqlite3.h>

#include "facespan/core/text.h"
#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/changes.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/pictures.h"
#include "facespan/gallery/store/saved_people.h"
#include "facespan/gallery/store/visits.h"

namespace facespan {
namespace {

constexpr const char* kFromFormat2 = R"(
  ALTER TABLE faces RENAME COLUMN clarity TO quality;
  ALTER TABLE faces ADD COLUMN sharpness REAL;
  CREATE INDEX faces_unmeasured ON faces (media) WHERE sharpness IS NULL;
  CREATE TABLE identity (id INTEGER NOT NULL);
  INSERT INTO identity VALUES (random());
  CREATE TABLE calibrations (
    fingerprint TEXT PRIMARY KEY,
    data BLOB NOT NULL);
  ALTER TABLE faces ADD COLUMN filed_as TEXT;
  ALTER TABLE faces ADD COLUMN filed_at INTEGER;
  ALTER TABLE faces ADD COLUMN successor INTEGER;
  CREATE INDEX faces_by_filing ON faces (filed_as, filed_at) WHERE filed_as IS NOT NULL;
  ALTER TABLE media ADD COLUMN hash BLOB;
  ALTER TABLE media ADD COLUMN taken TEXT;
  ALTER TABLE media ADD COLUMN shot TEXT;
  CREATE INDEX media_by_shot ON media (shot);
  CREATE TABLE companions (
    path TEXT PRIMARY KEY,
    photo TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    modified INTEGER NOT NULL);
  CREATE INDEX companions_by_photo ON companions (photo);
  ALTER TABLE files ADD COLUMN search TEXT;
  CREATE TABLE roots (path TEXT PRIMARY KEY);
  CREATE TABLE folders (
    path TEXT PRIMARY KEY,
    search TEXT NOT NULL);
  CREATE TABLE clustering (
    settings TEXT NOT NULL,
    last_face INTEGER NOT NULL);
  ALTER TABLE erased ADD COLUMN filed_as TEXT;
  ALTER TABLE edits ADD COLUMN former_name TEXT;

  -- Names that look the same are now one name, with one spelling.
  UPDATE faces SET name = clean_name(name), name_key = name_key(name)
    WHERE (name != clean_name(name) OR name_key != name_key(name)) AND name_key(name) != '';
  UPDATE faces SET name = first.name
    FROM (SELECT name_key AS key, name, min(id) FROM faces WHERE name_key IS NOT NULL
          GROUP BY name_key) AS first
    WHERE name_key = first.key AND faces.name != first.name;
  UPDATE faces SET refused = (SELECT json_group_array(name_key(value)) FROM json_each(refused))
    WHERE refused IS NOT NULL;
  UPDATE former_labels
    SET refused = (SELECT json_group_array(name_key(value)) FROM json_each(refused))
    WHERE refused IS NOT NULL;

  -- Besides the person's faces, such an edit changed those that refused them.
  UPDATE edits SET former_name = (
      SELECT name FROM former_labels WHERE edit = edits.id AND name IS NOT NULL
      GROUP BY name ORDER BY sum(refused IS NULL) DESC, count(*) DESC LIMIT 1)
    WHERE kind IN ('rename', 'merge');

  -- A face that had a name before any edit was enrolled under that name.
  UPDATE faces SET (filed_as, filed_at) = (name_key, (SELECT coalesce(max(id), 0) FROM edits))
    WHERE name_key IS NOT NULL AND time IS NULL;
  UPDATE faces SET (filed_as, filed_at) = (name_key(first.name), first.edit - 1)
    FROM (SELECT face, name, min(edit) AS edit FROM former_labels GROUP BY face) AS first
    WHERE id = first.face;

  PRAGMA user_version = 3;
)";

// An aligned crop reaches 0.7 of the box's longer side from the box's middle, and a tilted one
// more.
constexpr const char* kFromFormat3 = R"(
  ALTER TABLE faces ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
  DROP INDEX faces_unmeasured;
  UPDATE faces SET version = 0
    FROM (SELECT id AS photo, width AS across, height AS down FROM media)
    WHERE media = photo AND (sharpness IS NULL OR 0.8 * max(width, height) >
      min(x + width / 2, across - x - width / 2, y + height / 2, down - y - height / 2));
  CREATE INDEX faces_by_version ON faces (version);
  CREATE TABLE excluded_folders (path TEXT PRIMARY KEY);

  ALTER TABLE media ADD COLUMN coded_key TEXT;
  CREATE INDEX media_by_coded_key ON media (coded_key) WHERE coded_key IS NOT NULL;
  CREATE INDEX faces_by_place ON faces (x, y);

  -- Earlier formats lack dates that XMP, some HEIC files and videos give, so all tags are read again.
  ALTER TABLE media ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE media ADD COLUMN taken_from INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE media ADD COLUMN date TEXT;
  ALTER TABLE media ADD COLUMN date_from INTEGER;
  ALTER TABLE media ADD COLUMN turns INTEGER NOT NULL DEFAULT 0;
  UPDATE media SET version = 0, taken_from = iif(seconds IS NULL, 0, 2);
  CREATE INDEX media_by_version ON media (version);

  CREATE TABLE consents (name_key TEXT PRIMARY KEY);
  CREATE TABLE outputs (
    path TEXT NOT NULL,
    name_key TEXT NOT NULL,
    PRIMARY KEY (path, name_key)) WITHOUT ROWID;

  ALTER TABLE faces ADD COLUMN confirmed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE former_labels ADD COLUMN confirmed INTEGER NOT NULL DEFAULT 0;

  DROP TRIGGER IF EXISTS saved_face_removed;
  DROP TRIGGER IF EXISTS saved_person_gone;
  DROP TABLE IF EXISTS saved_people;

  PRAGMA user_version = 4;
)";

// As a function of SQL, which gives NULL for NULL.
template <auto kFunction>
void on_text(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[0]));
  if (text) sqlite3_result_text(context, kFunction(text).c_str(), -1, SQLITE_TRANSIENT);
}

}  // namespace

void migrate(Gallery& gallery) {
  SQLite::Database& database = *connection_of(gallery).database;
  database.createFunction("clean_name", 1, true, nullptr, on_text<clean_name>);
  database.createFunction("name_key", 1, true, nullptr, on_text<name_key>);
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  // Another process may have been first.
  const int format = database.execAndGet("PRAGMA user_version").getInt();
  if (format < 3) {
    database.exec(kFromFormat2);
    database.exec(kChangeLog);
  }
  if (format < 4) {
    database.exec(kFromFormat3);
    database.exec(kBirths);
    database.exec(kSavedPeople);
    database.exec(kVisitTables);
    for (const MediaId media : Sql(gallery, "SELECT DISTINCT media FROM erased").all())
      blank_in_pictures(gallery, media, erased_places(gallery, media));
  }
  transaction.commit();
}

}  // namespace facespan
