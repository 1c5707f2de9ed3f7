#pragma once

#include "facespan/tasks/engine.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/faces/recollection.h"
#include "facespan/tasks/options.h"

namespace facespan {

// Which faces a blurred copy leaves as they are. Immutable, so threads may share one.
class Sparing {
 public:
  // Throws InputError for a person to hide who has no face to compare with.
  Sparing(Engine& engine, const IdentifyOptions& options);

  // As FaceTask::sort_faces(). Each face has its identity and its embedding. What users have said
  // of the file's faces in the gallery comes first, also of those that were not found again.
  Masks sort(const Recalled& recalled, std::span<const FaceResult> faces,
             std::vector<Mask> masks) const;

 private:
  bool resembles(const FaceResult& face, int person) const;

  // Adds the mask to one of the lists, with its name and reason.
  void judge(const FaceResult& face, std::span<const Label> labels, Mask mask, Masks& masks) const;

  std::shared_ptr<const EnrolledPeople> people_;
  MatchRule same_track_;
  MatchRule usual_;
  MatchRule for_nearest_;
  MatchRule for_unclear_;
  std::vector<std::string> names_;  // Of those to keep, or else to hide.
  std::vector<int> hidden_;
};

// The gallery's spellings of the people who are kept, or else of those who are hidden.
std::vector<std::string> listed_people(const Gallery& gallery, const IdentifyOptions& options);

}  // namespace facespan
