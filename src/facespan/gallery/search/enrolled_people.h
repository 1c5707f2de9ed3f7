#pragma once

#include "facespan/face/match/matcher.h"
#include "facespan/gallery/gallery.h"
#include "facespan/gallery/store/changes.h"

namespace facespan {

// A gallery's people as a Matcher takes them. Faces that are too poor to judge count for nothing,
// so a person who has only such is left out.
struct EnrolledPeople {
  std::vector<std::string> names;
  KnownPeople known;
  std::vector<std::string> keys;  // The name_key() of each, by which they are sorted.

  // It never holds all their faces.
  static EnrolledPeople of(const Gallery& gallery);

  std::optional<int> number_of(const std::string& name) const;
  bool has_births() const;
};

// Keeps a gallery's people in memory, and reads again only those who have changed. In a large
// gallery it starts from the copy that the file holds, and renews that when it has fallen behind.
class PeopleIndex {
 public:
  // The same as EnrolledPeople::of(). What it has given stays as it is.
  std::shared_ptr<const EnrolledPeople> current(const Gallery& gallery);

  const std::shared_ptr<const EnrolledPeople>& last() const { return people_; }

 private:
  Index catch_up(const Gallery& gallery);  // Returns how many faces it read.

  std::shared_ptr<const EnrolledPeople> people_;
  ChangeMark mark_;
};

}  // namespace facespan
