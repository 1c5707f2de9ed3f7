#include "facespan/gallery/migration.h"

#include "facespan/face/quality.h"
#include "facespan/gallery/database.h"
#include "facespan/gallery/revisit.h"

namespace facespan {
namespace {

constexpr const char* kFromFormat2 = R"(
  ALTER TABLE faces RENAME COLUMN clarity TO quality;
  ALTER TABLE faces ADD COLUMN sharpness REAL;
  CREATE INDEX faces_unmeasured ON faces (media) WHERE sharpness IS NULL;
  CREATE TABLE calibrations (
    fingerprint TEXT PRIMARY KEY,
    data BLOB NOT NULL);
  PRAGMA user_version = 3;
)";

}  // namespace

void migrate(SQLite::Database& database) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  // Another process may have been first.
  if (database.execAndGet("PRAGMA user_version").getInt() == 2) database.exec(kFromFormat2);
  transaction.commit();
}

void fill_in_sharpness(Gallery& gallery, const std::function<bool(const Path&)>& wanted) {
  constexpr std::size_t kFacesPerCommit = 512;
  std::vector<FaceId> faces;
  for (Sql query(gallery,
                 "SELECT id, path FROM faces JOIN files USING (media) WHERE sharpness IS NULL "
                 "ORDER BY media, id");
       query.executeStep();) {
    const FaceId face = query.integer(0);
    if ((faces.empty() || faces.back() != face) && wanted(query.text(1))) faces.push_back(face);
  }

  std::vector<std::pair<FaceId, std::optional<float>>> measured;
  const auto commit = [&] {
    if (measured.empty()) return;
    transact(gallery, [&] {
      Sql store(gallery, "UPDATE faces SET sharpness = ? WHERE id = ?");
      for (const auto& [face, sharpness] : std::exchange(measured, {})) {
        store.with(sharpness, face).exec();
      }
    });
  };
  // A file that has changed is for the caller to read anew, so what is skipped here is no fault.
  revisit(gallery, faces, "Measuring sharpness", [&](const StoredFace& stored, const Image& image) {
    return [&, id = stored.id, quality = measure_quality(image, stored.face)] {
      measured.emplace_back(id, quality.sharpness);
      if (measured.size() >= kFacesPerCommit) commit();
    };
  });
  commit();
}

}  // namespace facespan
