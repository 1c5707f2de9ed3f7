#include "facespan/gallery/store/roots.h"

#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

std::set<Path> paths_in(const Gallery& gallery, const std::string& table) {
  const std::vector<Path> paths = Sql(gallery, "SELECT path FROM " + table).rows(path_in);
  return {paths.begin(), paths.end()};
}

}  // namespace

std::set<Path> roots_of(const Gallery& gallery) { return paths_in(gallery, "roots"); }

void add_root(Gallery& gallery, const Path& folder) {
  Sql(gallery, "INSERT OR IGNORE INTO roots VALUES (?)", folder).run();
}

void drop_root(Gallery& gallery, const Path& folder) {
  Sql(gallery, "DELETE FROM roots WHERE path = ?", folder).run();
}

std::set<Path> excluded_folders(const Gallery& gallery) {
  return paths_in(gallery, "excluded_folders");
}

void add_exclusion(Gallery& gallery, const Path& folder) {
  Sql(gallery, "INSERT OR IGNORE INTO excluded_folders VALUES (?)", folder).run();
}

void drop_exclusion(Gallery& gallery, const Path& folder) {
  Sql(gallery, "DELETE FROM excluded_folders WHERE path = ?", folder).run();
}

}  // namespace facespan
