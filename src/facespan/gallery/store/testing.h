#pragma once

// For tests alone.

#include <SQLiteCpp/Backup.h>
#include <zlib.h>

#include "facespan/core/atomic_file.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/migration.h"

namespace facespan {

// Leaves in the gallery what that released format would have stored of it, and migrates that. The
// tables are those of the format's fixture.
inline void migrate_from_format(Gallery& gallery, int format, const Path& scratch_file) {
  std::string bytes(4'000'000, '\0');
  gzFile fixture =
      gzopen(fmt::format("{}/gallery-{}.db.gz", FACESPAN_FIXTURES, format).c_str(), "rb");
  bytes.resize(gzread(fixture, bytes.data(), bytes.size()));
  gzclose(fixture);
  write_file(scratch_file, bytes);

  SQLite::Database& now = *connection_of(gallery).database;
  now.exec(fmt::format("PRAGMA foreign_keys = OFF; ATTACH '{}' AS old", scratch_file.native()));
  const auto copies =
      Sql(gallery,
          "SELECT list.name, group_concat(info.name) FROM old.sqlite_master AS list, "
          "pragma_table_info(list.name, 'old') AS info "
          "WHERE list.type = 'table' AND list.name != 'changes' GROUP BY 1 ORDER BY list.name = "
          "'sqlite_sequence'")
          .rows([](const Sql& row) {
            return fmt::format(
                "DELETE FROM old.{0}; INSERT INTO old.{0} SELECT {1} FROM (SELECT *{2} FROM "
                "main.{0})",
                row.text(0), row.text(1), row.text(0) == "faces" ? ", quality AS clarity" : "");
          });
  for (const std::string& copy : copies) now.exec(copy);
  now.exec("DETACH old; PRAGMA foreign_keys = ON");

  SQLite::Database old(scratch_file.native(), SQLite::OPEN_READWRITE);
  SQLite::Backup(now, old).executeStep();
  migrate(gallery);
}

}  // namespace facespan
