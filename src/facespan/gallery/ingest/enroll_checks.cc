#include "facespan/gallery/ingest/enroll_checks.h"

#include "facespan/core/parallel.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/ingest/enroll_gate.h"
#include "facespan/gallery/search/label_checks.h"
#include "facespan/gallery/store/pictures.h"

namespace facespan {
namespace {

using Outcomes = std::vector<Enrollment::Outcome*>;

// Gives each its face and its flaws.
void describe_stored(const Gallery& gallery, const Outcomes& stored) {
  struct Pictured {
    Enrollment::Outcome* outcome;
    std::string jpeg;
    cv::Rect square;
  };
  auto next = stored.begin();
  parallel_flow(
      [&]() -> std::optional<Pictured> {
        if (next == stored.end()) return std::nullopt;
        const StoredFace face = gallery.face(*(*next)->id);
        (*next)->face = face.face;
        return Pictured{*next++, gallery.picture_of(face.id), picture_square_of(gallery, face)};
      },
      [](const Pictured& one) {
        one.outcome->flaws = flaws_in_picture(one.outcome->face, one.jpeg, one.square);
      },
      [](const Pictured&) {});
}

// Two names for one person are one mistake, so check_labels() lists none of their faces. If one of
// the two is new, its faces are the cause. Returns whether it is.
bool doubt_newcomer(const Gallery& gallery, const std::string& name, const std::string& other,
                    Outcomes stored) {
  std::erase_if(stored, [&](const Enrollment::Outcome* one) {
    return one->status != Enrollment::Status::kAdded ||
           name_key(one->photo.label) != name_key(name);
  });
  if (std::ssize(stored) < gallery.person(name).faces) return false;
  for (Enrollment::Outcome* one : stored) one->doubt = {one->photo, other};
  return true;
}

}  // namespace

void check_enrolled(const Gallery& gallery, PeopleIndex people, const Calibration& calibration,
                    Enrollment& report) {
  Outcomes stored;
  for (Enrollment::Outcome& outcome : report.faces) {
    if (outcome.id) stored.push_back(&outcome);
  }
  if (stored.empty()) return;
  people.current(gallery);  // It may save its work, which it cannot do within a snapshot.
  const Snapshot snapshot(gallery);
  const GallerySearch search{gallery, *people.current(gallery), calibration};
  describe_stored(gallery, stored);

  std::map<FaceId, Enrollment::Outcome*> by_id;
  std::set<int> checked;
  for (Enrollment::Outcome* outcome : stored) {
    if (is_too_poor(outcome->face)) {  // It got its name in another way.
      --(outcome->status == Enrollment::Status::kAdded ? report.added : report.already_enrolled);
      outcome->status = Enrollment::Status::kHeldBack;
    } else if (const auto person = search.people.number_of(outcome->photo.label)) {
      by_id.emplace(*outcome->id, outcome);
      checked.insert(*person);
    }
  }
  const LabelChecks checks =
      check_labels(search, checked, [&](FaceId face) { return by_id.contains(face); });
  for (const LabelChecks::Doubt& doubt : checks.doubts) {
    Enrollment::Outcome& outcome = *by_id.at(doubt.face);
    outcome.doubt =
        report.doubts.emplace_back(outcome.photo, doubt.looks_like, doubt.is_before_birth);
  }
  report.aliases = checks.aliases;
  for (const auto& [name, other] : checks.aliases) {
    if (!doubt_newcomer(gallery, name, other, stored)) doubt_newcomer(gallery, other, name, stored);
  }
}

void skip_people_without_a_face(const Gallery& gallery, Enrollment& report) {
  for (const LabelledPhoto& photo : report.without_face) {
    const auto is_theirs = [&](const Enrollment::Outcome& one) {
      return one.photo.label == photo.label;
    };
    if (gallery.spelling_of(photo.label) || std::ranges::any_of(report.faces, is_theirs)) continue;
    report.skipped.push_back(
        {photo.path, fmt::format("no face was found in any photo of {}", photo.label)});
  }
}

}  // namespace facespan
