#pragma once

#include "facespan/gallery/visits/visit.h"
#include "facespan/tasks/collection.h"

namespace facespan {

// The visits that cameras have left in a Recognizer's gallery. Threads may share one. No call gives
// a visit that has expired, and each throws InputError for one that the gallery lacks.
class Visits {
 public:
  explicit Visits(Recognizer& recognizer) : recognizer_(recognizer) {}

  Paged<Visit> list(Page page = {}) const;   // The latest first.
  std::string picture_of(VisitId id) const;  // A JPEG file.

  // Enrols the visit's face, and gives the name to its visitor's other visits too.
  Edit name(VisitId id, const std::string& name) const;

  // These leave them in no byte of the file, and return how many there were.
  Index erase(std::span<const VisitId> ids) const;
  Index erase_all() const;
  Index erase_expired() const;

 private:
  Recognizer& recognizer_;
};

}  // namespace facespan
