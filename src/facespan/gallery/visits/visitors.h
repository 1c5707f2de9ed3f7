#pragma once

// Whose the visits are.

#include "facespan/face/match/calibration.h"
#include "facespan/gallery/labels/edits.h"
#include "facespan/gallery/store/visits.h"

namespace facespan {

// The stranger of earlier visits whom this face is. A newcomer is taken for any of them with no
// more than the chance `rate`.
std::optional<VisitorId> find_visitor(const Gallery& gallery, const Face& face,
                                      const VisitPrint& print, const Calibration& calibration,
                                      double rate);

// Stores it under its `name`, or else under its stranger's number. Returns it as it is stored.
Visit record_visit(Gallery& gallery, Visit visit, const VisitPrint& print,
                   const Calibration& calibration, double rate);

// Enrols the visit's face, and names its visitor's other visits too. Undoing the edit takes all
// that back. Throws InputError if the face is too poor to match anybody.
Edit name_visit(Gallery& gallery, VisitId id, const std::string& name, const Encoder& encoder);

// Those of another encoder are embedded again, from their pictures.
void reembed_visits(Gallery& gallery, const Encoder& encoder);

// A step of forgetting these faces. Drops the visits that were named by one of them, those without
// a name that may show the same person, and all others under the numbers that any of those had.
void erase_visits_like(Gallery& gallery, std::span<const FaceId> faces);

// Leaves them in no byte of the file.
void erase_visits(Gallery& gallery, std::span<const VisitId> visits);

}  // namespace facespan
