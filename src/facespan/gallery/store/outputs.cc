#include "facespan/gallery/store/outputs.h"

#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

void record_outputs(Gallery& gallery, const PeopleByOutput& outputs) try {
  std::vector<std::pair<Path, std::string>> news;
  for (const auto& [given, names] : outputs) {
    if (given.empty()) continue;
    const Path path = root_of(given);
    for (const std::string& name : names) {
      if (!Sql(gallery, "SELECT 1 FROM outputs WHERE path = ? AND name_key = ?", path,
               name_key(name))
               .step())
        news.emplace_back(path, name_key(name));
    }
  }
  if (news.empty()) return;
  transact(gallery, [&] {
    // Someone may have been forgotten meanwhile.
    for (const auto& [path, key] : news)
      Sql(gallery,
          "INSERT OR IGNORE INTO outputs SELECT ?, name_key FROM faces WHERE name_key = ? LIMIT 1",
          path, key)
          .run();
  });
} catch (const InputError&) {
  return;
}

PeopleByOutput recorded_outputs(const Gallery& gallery) {
  PeopleByOutput outputs;
  for (Sql row(gallery, "SELECT path, name_key FROM outputs"); row.step();)
    outputs[row.text(0)].insert(row.text(1));
  return outputs;
}

void drop_output(Gallery& gallery, const Path& path, const std::string& key) {
  Sql(gallery, "DELETE FROM outputs WHERE path = ? AND name_key = ?", path, key).run();
}

}  // namespace facespan
