#include "facespan/gallery/ingest/enroll_checks.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/label_checks.h"

namespace facespan {

void check_enrolled(const Gallery& gallery, const std::map<FaceId, LabelledPhoto>& faces,
                    const Calibration& calibration, Enrollment& report) {
  if (faces.empty()) return;
  const Snapshot snapshot(gallery);
  const auto people = EnrolledPeople::of(gallery);
  std::set<int> checked;
  const auto ids = faces | std::views::keys;
  for (const StoredFace& stored : gallery.faces(std::vector(ids.begin(), ids.end()))) {
    if (is_too_poor(stored.face)) {
      report.too_poor.push_back({faces.at(stored.id), stored.face});
    } else if (const auto person = people.number_of(stored.label.name.value_or(""))) {
      checked.insert(*person);
    }
  }
  const LabelChecks checks = check_labels({gallery, people, calibration}, checked,
                                          [&](FaceId face) { return faces.contains(face); });
  for (const auto& [face, looks_like] : checks.doubts)
    report.doubts.push_back({faces.at(face), looks_like});
  report.aliases = checks.aliases;
}

}  // namespace facespan
