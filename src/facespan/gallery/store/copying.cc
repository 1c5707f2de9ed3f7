#include "facespan/gallery/store/copying.h"

#include <sqlite3.h>

#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"

namespace facespan {

bool is_gallery_file(const Path& path) try {
  if (!std::filesystem::is_regular_file(path)) return false;
  // Through SQLite, as closing a file that was opened otherwise would drop the process's locks on
  // it.
  SQLite::Database database(std::filesystem::absolute(path).native(), SQLite::OPEN_READWRITE,
                            kLockWaitMilliseconds);
  return database.execAndGet("PRAGMA application_id").getInt() == kApplicationId;
} catch (const SQLite::Exception& error) {
  if (error.getErrorCode() == SQLITE_NOTADB) return false;
  throw InputError("cannot read {}: {}", path, error.what());
}

std::vector<MediaId> media_after(const Gallery& gallery, MediaId id) {
  return Sql(gallery, "SELECT id FROM media WHERE id > ? ORDER BY id LIMIT 512", id).all();
}

MediaId copy_media(const Gallery& from, MediaId media, Gallery& to, std::optional<MediaId> known) {
  Content content = stored_content(from, media);
  if (const Content own = known ? stored_content(to, *known) : Content(); !own.taken.text.empty()) {
    content.taken = own.taken;
    content.capture = own.capture;
  }
  const MediaId copy = store_media(to, content, known);
  if (is_scanned(from, media)) mark_scanned(to, copy);
  return copy;
}

CopiedFiles copy_files(const Gallery& from, MediaId media, Gallery& to, MediaId copy) {
  CopiedFiles copied;
  for (Sql row(from, "SELECT path, sha256, bytes, modified, search FROM files WHERE media = ?",
               media);
       row.step();) {
    const std::string path = row.text(0);
    if (Sql(to, "SELECT 1 FROM files WHERE path = ? AND media != ?", path, copy).step()) {
      copied.taken.emplace_back(path);
      continue;
    }
    copied.added += Sql(to, "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?, ?, ?)", path, copy,
                        row.text(1), row.integer(2), row.integer(3), row.optional_text(4))
                        .run();
    for (Sql other(from, "SELECT path, bytes, modified FROM companions WHERE photo = ?", path);
         other.step();) {
      Sql(to, "INSERT OR IGNORE INTO companions VALUES (?, ?, ?, ?)", other.text(0), path,
          other.integer(1), other.integer(2))
          .run();
    }
  }
  return copied;
}

void copy_filing(const Gallery& from, FaceId face, Gallery& to, FaceId copy) {
  Sql row(from, "SELECT filed_as FROM faces WHERE id = ? AND filed_as IS NOT NULL", face);
  if (!row.step()) return;
  Sql(to, "UPDATE faces SET filed_as = ?, filed_at = ? WHERE id = ? AND filed_as IS NULL",
      row.text(0), newest_edit(to), copy)
      .run();
}

}  // namespace facespan
