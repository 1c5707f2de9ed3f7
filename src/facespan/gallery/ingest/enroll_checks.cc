#include "facespan/gallery/ingest/enroll_checks.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/label_checks.h"

namespace facespan {

void check_enrolled(const GallerySearch& search, const std::map<FaceId, LabelledPhoto>& faces,
                    Enrollment& report) {
  const Snapshot snapshot(search.gallery);
  std::set<int> checked;
  const auto ids = faces | std::views::keys;
  for (const StoredFace& stored : search.gallery.faces(std::vector(ids.begin(), ids.end()))) {
    if (is_too_poor(stored.face)) {
      report.too_poor.push_back({faces.at(stored.id), stored.face});
    } else if (const auto person = search.people.number_of(stored.label.name.value_or(""))) {
      checked.insert(*person);
    }
  }
  const LabelChecks checks =
      check_labels(search, checked, [&](FaceId face) { return faces.contains(face); });
  for (const LabelChecks::Doubt& doubt : checks.doubts)
    report.doubts.push_back({faces.at(doubt.face), doubt.looks_like, doubt.is_before_birth});
  report.aliases = checks.aliases;
}

void skip_people_without_a_face(const Gallery& gallery, Enrollment& report) {
  for (const LabelledPhoto& photo : report.without_face) {
    if (gallery.spelling_of(photo.label)) continue;
    report.skipped.push_back(
        {photo.path, fmt::format("no face was found in any photo of {}", photo.label)});
  }
}

}  // namespace facespan
