#include "facespan/gallery/ingest/renamings.h"

#include "facespan/gallery/store/filings.h"

namespace facespan {

Renamings Renamings::none(const Gallery& gallery, const std::string& label) {
  return {.name = label, .since = newest_edit(gallery)};
}

Renamings Renamings::of(const Gallery& gallery, const std::string& label) {
  const std::optional<std::int64_t> since = first_filed_at(gallery, name_key(label));
  return since ? after(gallery, label, *since) : none(gallery, label);
}

Renamings Renamings::after(const Gallery& gallery, const std::string& label, std::int64_t since) {
  Renamings result{.name = label, .since = since};
  for (const StoredEdit& edit : renames_after(gallery, since)) {
    if (name_key(*edit.former_name) != name_key(result.name)) continue;
    result.steps.push_back({edit.id, *edit.former_name});
    result.name = edit.name.value_or("");
  }
  return result;
}

}  // namespace facespan
