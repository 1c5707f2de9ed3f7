#pragma once

// The visits to cameras. A visit holds no name, but the id of a face that has it. So it follows
// every rename, merge and undo, and there is no name in it to forget.

#include <functional>

#include "facespan/gallery/visits/visit.h"

namespace facespan {

extern const char* const kVisitTables;

// What a visit is recognised by.
struct VisitPrint {
  Vector embedding;
  std::string encoder;  // Its fingerprint.
  std::string picture;  // A JPEG file of face_picture().
};

// Its `name` is not stored. With `is_new_visitor`, its id becomes its visitor's number too.
VisitId add_visit(Gallery& gallery, const Visit& visit, const VisitPrint& print,
                  std::optional<FaceId> named_by, bool is_new_visitor);

// These leave out the visits that have expired. The list has the latest to end first.
std::int64_t count_visits(const Gallery& gallery);
std::vector<Visit> list_visits(const Gallery& gallery, std::int64_t offset, std::int64_t limit);
Visit stored_visit(const Gallery& gallery, VisitId id);   // Throws InputError if there is none.
VisitPrint print_of(const Gallery& gallery, VisitId id);  // So does this.

// Of every visit. `embedding` is empty unless it is by the encoder with that fingerprint.
struct VisitRow {
  VisitId id = 0;
  std::optional<FaceId> named_by;  // If that face has a name.
  std::optional<VisitorId> visitor;
  Timestamp expires;
};
void for_each_visit(const Gallery& gallery, const std::string& encoder,
                    const std::function<void(const VisitRow&, VectorView embedding)>& take);

// The visit, and those of its visitor that have no name.
void name_visits_by(Gallery& gallery, const Visit& visit, FaceId face);
void set_visit_embedding(Gallery& gallery, VisitId id, const std::string& encoder,
                         const Vector& embedding);

// None then expires later than that after its end.
void shorten_visits(Gallery& gallery, std::chrono::milliseconds kept);

std::vector<VisitId> expired_visits(const Gallery& gallery);
void drop_visit(Gallery& gallery, VisitId id);

}  // namespace facespan
