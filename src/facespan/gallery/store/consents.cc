#include "facespan/gallery/store/consents.h"

#include "facespan/core/text.h"
#include "facespan/gallery/store/database.h"

namespace facespan {

std::vector<std::string> people_who_agreed(const Gallery& gallery) {
  std::vector<std::string> names =
      Sql(gallery, "SELECT name FROM consents CROSS JOIN faces USING (name_key) GROUP BY name_key")
          .rows([](const Sql& row) { return row.text(0); });
  std::ranges::sort(names, natural_less);
  return names;
}

bool drop_consent(Gallery& gallery, const std::string& name) {
  return Sql(gallery, "DELETE FROM consents WHERE name_key = ?", name_key(name)).run() > 0;
}

void add_consent(Gallery& gallery, const std::string& name) {
  Sql(gallery, "INSERT OR IGNORE INTO consents VALUES (?)", name_key(name)).run();
}

}  // namespace facespan
