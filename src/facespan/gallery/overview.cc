#include "facespan/gallery/overview.h"

#include <unordered_set>

#include "facespan/gallery/database.h"

namespace facespan {

Overview overview(const Gallery& gallery) {
  Sql counts(gallery,
             "SELECT (SELECT count(DISTINCT media) FROM files), "
             "(SELECT count(*) FROM faces WHERE name_key IS NOT NULL), "
             "(SELECT count(*) FROM faces WHERE name_key IS NULL AND state = 0)");
  counts.executeStep();
  return {counts.integer(0), counts.integer(1), counts.integer(2)};
}

std::vector<MediaId> media_by_path(const Gallery& gallery) {
  std::vector<MediaId> media = Sql(gallery, "SELECT media FROM files ORDER BY path").all();
  std::unordered_set<MediaId> seen;
  std::erase_if(media, [&](MediaId id) { return !seen.insert(id).second; });
  return media;
}

}  // namespace facespan
