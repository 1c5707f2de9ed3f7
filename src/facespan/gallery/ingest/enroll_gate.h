#pragma once

// For this module's sources and the tasks: which faces an enrolment lets in.

#include <functional>
#include <map>

#include "facespan/gallery/contents.h"
#include "facespan/gallery/enroll_options.h"
#include "facespan/gallery/results.h"

namespace facespan {

class EnrollGate {
 public:
  // Stores the faces that the gate admits, and checks them. It may be called several times.
  using Attempt = std::function<Enrollment(const EnrollGate&)>;

  // Whether a face is doubtful shows only beside all the others. So a strict enrolment is rehearsed
  // until it has none that is, and a dry run is that rehearsal alone.
  static Enrollment run(Gallery& gallery, const EnrollOptions& options, const Attempt& attempt);

  // If not, it lists the face in `report`. `position` is that of its photo, in every attempt.
  bool admits(Index position, const LabelledPhoto& photo, const NewFace& face,
              Enrollment& report) const;

 private:
  explicit EnrollGate(bool is_strict) : is_strict_(is_strict) {}

  bool hold_back_doubtful(const Enrollment& rehearsal);  // Returns whether there were any.

  bool is_strict_;
  std::map<Index, Enrollment::Doubt> doubts_;
};

// From its small picture, which shows that `square` of its photo.
std::vector<Flaw> flaws_in_picture(const Face& face, std::string_view jpeg, const cv::Rect& square);

}  // namespace facespan
