#include "facespan/gallery/renamings.h"

#include "facespan/gallery/database.h"

namespace facespan {

Renamings Renamings::none(const Gallery& gallery, const std::string& label) {
  return {.name = label, .since = Sql(gallery, "SELECT max(id) FROM edits").first().value_or(0)};
}

Renamings Renamings::of(const Gallery& gallery, const std::string& label) {
  const std::optional<std::int64_t> since =
      Sql(gallery, "SELECT min(filed_at) FROM faces WHERE filed_as = ?", name_key(label)).first();
  return since ? after(gallery, label, *since) : none(gallery, label);
}

Renamings Renamings::after(const Gallery& gallery, const std::string& label, std::int64_t since) {
  Renamings result{.name = label, .since = since};
  for (Sql edits(gallery,
                 "SELECT id, former_name, name FROM edits WHERE id > ? AND former_name IS NOT NULL "
                 "ORDER BY id",
                 since);
       edits.executeStep();) {
    if (name_key(edits.text(1)) != name_key(result.name)) continue;
    result.steps.push_back({edits.integer(0), edits.text(1)});
    result.name = edits.text(2);
  }
  return result;
}

}  // namespace facespan
