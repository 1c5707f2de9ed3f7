#include "facespan/gallery/store/saved_people.h"

#include "facespan/core/json.h"
#include "facespan/gallery/store/database.h"

namespace facespan {

// Nothing of a face or a name that is gone may stay in the copy.
const char* const kSavedPeople = R"(
  CREATE TABLE saved_people (
    change INTEGER NOT NULL, stamp INTEGER NOT NULL,
    name_key TEXT NOT NULL, name TEXT NOT NULL,
    template BLOB NOT NULL,
    companions BLOB,
    seen_with TEXT NOT NULL,
    looks BLOB, stages BLOB,
    born_from REAL, born_to REAL);
  CREATE TRIGGER saved_face_removed AFTER DELETE ON faces BEGIN
    DELETE FROM saved_people;
  END;
  CREATE TRIGGER saved_person_gone AFTER INSERT ON changes WHEN new.media IS NULL BEGIN
    DELETE FROM saved_people;
  END;
)";

std::optional<SavedPeople> saved_people(const Gallery& gallery) {
  SavedPeople saved;
  for (Sql row(gallery, "SELECT * FROM saved_people ORDER BY rowid"); row.step();) {
    const auto own = row.floats(4);
    const auto others = row.floats(5);
    const Index width = saved.people.empty() ? own.size() : saved.people[0].face_template.size();
    if (width == 0 || own.size() != width) return std::nullopt;
    const auto looks = row.floats(7);
    const When born = row.is_null(9) ? When() : Period{row.number(9), row.number(10)};
    if (row.floats(8).size() != (born ? looks.size() / width : 0) || (born && looks.size() < width))
      return std::nullopt;
    saved.mark = {row.integer(0), row.integer(1)};
    saved.people.push_back(
        {row.text(2), row.text(3), own, Matrix::Map(others.data(), others.size() / width, width),
         Json::parse(row.text(6)),
         Looks(Matrix::Map(looks.data(), looks.size() / width, width), row.floats(8), born)});
  }
  return saved.people.empty() ? std::nullopt : std::optional(std::move(saved));
}

void save_people(const Gallery& gallery, const SavedPeople& saved) try {
  SQLite::Database& database = *connection_of(gallery).database;
  database.setBusyTimeout(0);
  const std::shared_ptr<void> restore(
      nullptr, [&](void*) { database.setBusyTimeout(kLockWaitMilliseconds); });
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::EXCLUSIVE);
  if (latest_change(gallery).id != saved.mark.id) return;
  Sql(gallery, "DELETE FROM saved_people").run();
  for (const auto& [key, name, face_template, bystanders, seen_with, looks] : saved.people) {
    const When& born = looks.born();
    Sql(gallery, "INSERT INTO saved_people VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", saved.mark.id,
        saved.mark.stamp, key, name, as_blob(face_template), as_blob(bystanders),
        Json(seen_with).dump(), as_blob(looks.means()), as_blob(looks.stages()),
        born ? std::optional(born->first) : std::nullopt,
        born ? std::optional(born->last) : std::nullopt)
        .run();
  }
  transaction.commit();
} catch (const SQLite::Exception&) {
  return;  // It is busy or read-only, and the next command reads the faces again.
}

}  // namespace facespan
