#include "facespan/gallery/migration.h"

#include <sqlite3.h>

#include "facespan/core/text.h"
#include "facespan/face/quality.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/database.h"
#include "facespan/gallery/revisit.h"
#include "facespan/media/photo_batch.h"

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
  CREATE INDEX media_unhashed ON media (id) WHERE hash IS NULL AND seconds IS NULL;
  ALTER TABLE files ADD COLUMN search TEXT;
  CREATE TABLE folders (
    path TEXT PRIMARY KEY,
    search TEXT NOT NULL);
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

// As a function of SQL, which gives NULL for NULL.
template <auto kFunction>
void on_text(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values[0]));
  if (text) sqlite3_result_text(context, kFunction(text).c_str(), -1, SQLITE_TRANSIENT);
}

// The files of the rows of `query`, which are an id and a path, that are wanted: one for each id.
std::map<std::int64_t, Path> wanted_files(Sql&& query,
                                          const std::function<bool(const Path&)>& wanted) {
  std::map<std::int64_t, Path> files;
  while (query.executeStep()) {
    if (wanted(query.text(1))) files.try_emplace(query.integer(0), query.text(1));
  }
  return files;
}

// Holds back changes, to commit them many at a time.
class Batch {
 public:
  explicit Batch(Gallery& gallery) : gallery_(gallery) {}

  void add(std::function<void()> change) {
    changes_.push_back(std::move(change));
    if (changes_.size() >= 512) commit();
  }

  void commit() {
    if (changes_.empty()) return;
    transact(gallery_, [&] {
      for (const auto& change : std::exchange(changes_, {})) change();
    });
  }

 private:
  Gallery& gallery_;
  std::vector<std::function<void()>> changes_;
};

std::function<void()> measuring(Gallery& gallery, const StoredFace& stored, const Image& image) {
  return [&gallery, id = stored.id, sharpness = measure_quality(image, stored.face).sharpness] {
    Sql(gallery, "UPDATE faces SET sharpness = ? WHERE id = ?", sharpness, id).exec();
  };
}

void fill_in_photos(Gallery& gallery, const std::map<MediaId, Path>& files, Batch& batch) {
  std::vector<Path> paths;
  std::vector<MediaId> photos;
  std::vector<std::vector<StoredFace>> faces;
  std::vector<float> largest_faces;
  for (const auto& [media, path] : files) {
    if (!is_unchanged(gallery, path)) continue;
    paths.push_back(path);
    photos.push_back(media);
    faces.push_back(
        gallery.faces(Sql(gallery, "SELECT id FROM faces WHERE media = ?", media).all()));
    largest_faces.push_back(
        Sql(gallery,
            "SELECT max(max(width, height)) FROM (SELECT width, height FROM faces WHERE "
            "media = ?1 UNION SELECT width, height FROM erased WHERE media = ?1)",
            media)
            .first()
            .value_or(0));
  }
  for_each_photo(
      paths, "Bringing the gallery up to date",
      [&](Index i, const Image& photo) {
        const PerceptualHash hash(Thumbnail::of(photo), largest_faces[i]);
        std::vector<std::function<void()>> changes{[&gallery, hash, media = photos[i]] {
          Sql(gallery, "UPDATE media SET hash = ? WHERE id = ?", as_blob(hash.bytes()), media)
              .exec();
        }};
        for (const StoredFace& face : faces[i]) changes.push_back(measuring(gallery, face, photo));
        return changes;
      },
      [&](Index, const std::vector<std::function<void()>>& changes) {
        for (const auto& change : changes) batch.add(change);
      },
      [](const Skipped&) {});  // The next scan tries again.
}

}  // namespace

void migrate(SQLite::Database& database) {
  database.createFunction("clean_name", 1, true, nullptr, on_text<clean_name>);
  database.createFunction("name_key", 1, true, nullptr, on_text<name_key>);
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  // Another process may have been first.
  if (database.execAndGet("PRAGMA user_version").getInt() == 2) database.exec(kFromFormat2);
  transaction.commit();
}

void fill_in_from_photos(Gallery& gallery, const std::function<bool(const Path&)>& wanted) {
  Batch batch(gallery);
  fill_in_photos(gallery,
                 wanted_files(Sql(gallery,
                                  "SELECT id, path FROM media JOIN files ON media = id WHERE hash "
                                  "IS NULL AND seconds IS NULL"),
                              wanted),
                 batch);
  const auto in_videos =
      wanted_files(Sql(gallery,
                       "SELECT id, path FROM faces JOIN files USING (media) WHERE "
                       "sharpness IS NULL AND time IS NOT NULL"),
                   wanted);
  const auto ids = in_videos | std::views::keys;
  revisit(gallery, std::vector(ids.begin(), ids.end()), "Bringing the gallery up to date",
          [&](const StoredFace& stored, const Image& frame) {
            return [&, change = measuring(gallery, stored, frame)] { batch.add(change); };
          });
  batch.commit();
}

}  // namespace facespan
