#include "facespan/gallery/store/roots.h"

#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

std::vector<LibraryFolder> library_folders(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  std::vector<LibraryFolder> folders;
  for (const Path& path : Sql(gallery, "SELECT path FROM roots ORDER BY path").rows(path_in)) {
    const std::int64_t files =
        *Sql(gallery, "SELECT count(*) FROM files WHERE " + kAtOrBelow, path).first();
    // An unplugged disk leaves an empty folder behind.
    std::error_code error;
    const bool is_empty = std::filesystem::is_empty(path, error);
    folders.push_back({path, files, !error && (!is_empty || files == 0)});
  }
  return folders;
}

void add_root(Gallery& gallery, const Path& folder) {
  for (Path above = folder;; above = above.parent_path()) {
    if (Sql(gallery, "SELECT 1 FROM roots WHERE path = ?", above).step()) return;
    if (!above.has_relative_path()) break;
  }
  transact(gallery, [&] {
    Sql(gallery, "DELETE FROM roots WHERE " + kAtOrBelow, folder).run();
    Sql(gallery, "INSERT INTO roots VALUES (?)", folder).run();
  });
}

void drop_root(Gallery& gallery, const Path& folder) {
  Sql(gallery, "DELETE FROM roots WHERE path = ?", folder).run();
}

}  // namespace facespan
