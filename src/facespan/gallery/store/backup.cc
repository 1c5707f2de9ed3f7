#include "facespan/gallery/store/backup.h"

#include <sqlite3.h>

#include "facespan/core/stop.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/media.h"

namespace facespan {

// SQLite's own backups write to a file that has a name, so a kill would leave a part of one.
void write_backup(const Gallery& gallery, AtomicFile& file) {
  SQLite::Database& database = *connection_of(gallery).database;
  const Snapshot snapshot(gallery);
  const std::int64_t size =
      *Sql(gallery, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
           .first();
  if (database.execAndGet("PRAGMA journal_mode").getString() != "delete") {
    // It is in memory, or a user has given it a write-ahead log.
    const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> bytes(
        sqlite3_serialize(database.getHandle(), "main", nullptr, 0), sqlite3_free);
    if (!bytes) throw std::bad_alloc();
    file.write({reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)});
    return;
  }
  // Through SQLite's descriptor, as closing another would drop the process's locks on the file.
  sqlite3_file* source = nullptr;
  sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&source));
  std::string piece;
  for (std::int64_t done = 0; done < size; done += std::ssize(piece)) {
    throw_if_stopped();
    piece.resize(std::min<std::int64_t>(size - done, 1 << 16));
    if (source->pMethods->xRead(source, piece.data(), static_cast<int>(piece.size()), done) != 0)
      throw InputError("cannot read the gallery {}", gallery.path());
    file.write(piece);
  }
}

bool is_copy_of(const Gallery& gallery, const Path& file) try {
  SQLite::Database other(std::filesystem::absolute(file).native(), SQLite::OPEN_READONLY,
                         kLockWaitMilliseconds);
  return other.execAndGet("SELECT id FROM identity").getInt64() == identity_of(gallery);
} catch (const SQLite::Exception&) {
  return false;
}

}  // namespace facespan
