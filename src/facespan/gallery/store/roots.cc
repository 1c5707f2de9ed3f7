#include "facespan/gallery/store/roots.h"

#include "facespan/gallery/store/database.h"

namespace facespan {

std::set<Path> roots_of(const Gallery& gallery) {
  const std::vector<Path> paths = Sql(gallery, "SELECT path FROM roots").rows(path_in);
  return {paths.begin(), paths.end()};
}

void add_root(Gallery& gallery, const Path& folder) {
  Sql(gallery, "INSERT OR IGNORE INTO roots VALUES (?)", folder).run();
}

void drop_root(Gallery& gallery, const Path& folder) {
  Sql(gallery, "DELETE FROM roots WHERE path = ?", folder).run();
}

}  // namespace facespan
