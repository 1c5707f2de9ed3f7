#include "facespan/gallery/ingest/enroll_gate.h"

#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/pictures.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/small_jpeg.h"

namespace facespan {

Enrollment EnrollGate::run(Gallery& gallery, const EnrollOptions& options, const Attempt& attempt) {
  EnrollGate gate(options.gate == EnrollOptions::Gate::kStrict);
  Enrollment report;
  for (bool is_due = gate.is_strict_ || options.dry_run; is_due;) {
    rehearse(gallery, [&] { report = attempt(gate); });
    is_due = gate.is_strict_ && gate.hold_back_doubtful(report);
  }
  if (!options.dry_run) report = attempt(gate);

  std::ranges::stable_sort(report.faces, {}, &Enrollment::Outcome::position);
  for (Enrollment::Outcome& face : report.faces) {
    if (options.dry_run && face.status == Enrollment::Status::kAdded) face.id.reset();
  }
  return report;
}

bool EnrollGate::hold_back_doubtful(const Enrollment& rehearsal) {
  const std::size_t before = doubts_.size();
  for (const Enrollment::Outcome& face : rehearsal.faces) {
    if (face.doubt && face.status == Enrollment::Status::kAdded)
      doubts_.emplace(face.position, *face.doubt);
  }
  return doubts_.size() > before;
}

bool EnrollGate::admits(Index position, const LabelledPhoto& photo, const NewFace& face,
                        Enrollment& report) const {
  if (!is_strict_ && !is_too_poor(face.face)) return true;
  Enrollment::Outcome held{
      .position = position,
      .photo = photo,
      .status = Enrollment::Status::kHeldBack,
      .face = face.face,
      .flaws = flaws_in_picture(face.face, face.picture, picture_square(face.face.box))};
  if (const auto doubt = doubts_.find(position); doubt != doubts_.end()) {
    held.doubt = doubt->second;
    report.doubts.push_back(doubt->second);
  }
  if (held.flaws.empty() && !held.doubt) return true;
  report.faces.push_back(std::move(held));
  return false;
}

std::vector<Flaw> flaws_in_picture(const Face& face, std::string_view jpeg,
                                   const cv::Rect& square) {
  const Image picture = jpeg_part(jpeg, 1, {0, 0, kPictureSide, kPictureSide});
  return flaws_of(face, picture.empty() || is_plain(picture) ? Image() : picture,
                  face_in_picture(face, square));
}

}  // namespace facespan
