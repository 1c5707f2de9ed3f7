#pragma once

#include "facespan/tasks/engine.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/options.h"

namespace facespan {

// Which faces a blurred copy leaves as they are. Immutable, so threads may share one.
class Sparing {
 public:
  // Throws InputError for a person to hide who has no face to compare with.
  Sparing(Engine& engine, const IdentifyOptions& options);

  bool spares(const FaceResult& identified, VectorView embedding) const;

 private:
  std::shared_ptr<const EnrolledPeople> people_;
  MatchRule usual_;
  MatchRule for_nearest_;
  MatchRule for_unclear_;
  std::vector<std::string> names_;  // Of those to keep, or else to hide.
  std::vector<int> hidden_;
};

}  // namespace facespan
