#include "facespan/gallery/store/births.h"

#include "facespan/gallery/store/database.h"

namespace facespan {

const char* const kBirths = R"(
  CREATE TABLE births (
    name_key TEXT PRIMARY KEY,
    born TEXT NOT NULL) WITHOUT ROWID;
  CREATE TRIGGER birth_added AFTER INSERT ON births BEGIN
    INSERT INTO changes (media) SELECT media FROM faces WHERE name_key = new.name_key LIMIT 1;
  END;
  CREATE TRIGGER birth_removed AFTER DELETE ON births BEGIN
    INSERT INTO changes (media) SELECT media FROM faces WHERE name_key = old.name_key LIMIT 1;
  END;
  CREATE TRIGGER date_changed AFTER UPDATE OF taken, date ON media
  WHEN coalesce(old.date, old.taken) IS NOT coalesce(new.date, new.taken) BEGIN
    INSERT INTO changes (media)
      SELECT media FROM faces JOIN births USING (name_key) WHERE media = new.id LIMIT 1;
  END;
)";

std::map<std::string, std::string> births(const Gallery& gallery) {
  std::map<std::string, std::string> all;
  for (Sql row(gallery, "SELECT name_key, born FROM births"); row.step();)
    all[row.text(0)] = row.text(1);
  return all;
}

std::string birth_of(const Gallery& gallery, const std::string& name) {
  Sql row(gallery, "SELECT born FROM births WHERE name_key = ?", name_key(name));
  return row.step() ? row.text(0) : "";
}

void store_birth(Gallery& gallery, const std::string& name, const std::string& date) {
  Sql(gallery, "DELETE FROM births WHERE name_key = ?", name_key(name)).run();
  if (!date.empty()) Sql(gallery, "INSERT INTO births VALUES (?, ?)", name_key(name), date).run();
}

}  // namespace facespan
