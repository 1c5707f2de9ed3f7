#include "facespan/tasks/visits.h"

#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/visits/visitors.h"
#include "facespan/tasks/engine.h"

namespace facespan {

Paged<Visit> Visits::list(Page page) const {
  const std::shared_ptr<Gallery> gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  return {list_visits(*gallery, page.offset, page.limit), count_visits(*gallery)};
}

std::string Visits::picture_of(VisitId id) const {
  return print_of(*recognizer_.gallery(), id).picture;
}

Edit Visits::name(VisitId id, const std::string& name) const {
  check_name(name);
  stored_visit(*recognizer_.gallery(), id);  // Before any network is loaded.
  const std::shared_ptr<const Encoder> encoder = recognizer_.engine().encoder();
  return name_visit(*recognizer_.gallery(), id, name, *encoder);
}

Index Visits::erase(std::span<const VisitId> ids) const {
  const std::shared_ptr<Gallery> gallery = recognizer_.gallery();
  const std::set<VisitId> distinct(ids.begin(), ids.end());
  for (const VisitId id : distinct) stored_visit(*gallery, id);
  erase_visits(*gallery, ids);
  return std::ssize(distinct);
}

Index Visits::erase_all() const {
  const std::shared_ptr<Gallery> gallery = recognizer_.gallery();
  std::vector<VisitId> ids;
  for_each_visit(*gallery, "", [&](const VisitRow& row, VectorView) { ids.push_back(row.id); });
  erase_visits(*gallery, ids);
  return std::ssize(ids);
}

Index Visits::erase_expired() const {
  const std::shared_ptr<Gallery> gallery = recognizer_.gallery();
  const std::vector<VisitId> ids = expired_visits(*gallery);
  erase_visits(*gallery, ids);
  return std::ssize(ids);
}

}  // namespace facespan
