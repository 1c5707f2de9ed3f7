#include "facespan/gallery/ingest/enroll.h"

#include <map>
#include <set>

#include "facespan/core/text.h"
#include "facespan/gallery/ingest/enroll_checks.h"
#include "facespan/gallery/ingest/filing_writer.h"
#include "facespan/gallery/ingest/refresh.h"
#include "facespan/gallery/interchange/outside_dates.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/media/photo_batch.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

// Goes over all the photos, new or not, so that a second run still lists what needs attention.
void review(const Gallery& gallery, std::span<const Filing> filings, const Calibration& calibration,
            Enrollment& report) {
  const auto stored = stored_like(gallery, filings);
  std::map<FaceId, LabelledPhoto> enrolled;
  for (const Filing& filing : filings) {
    const Renamings& person = filing.person;
    const LabelledPhoto given{filing.given.path,
                              person.steps.empty() ? filing.given.label : person.name};
    const auto& copies = stored.at(filing.file.sha256);
    const auto has = [&](const auto& value, auto field) {
      return std::ranges::find(copies, value, field) != copies.end();
    };
    const auto named =
        std::ranges::find(copies, name_key(person.name),
                          [](const StoredFiling& one) { return name_key(one.person); });
    if (named != copies.end()) {
      enrolled.emplace(named->face, given);
    } else if (has(0, &StoredFiling::face)) {
      report.without_face.push_back(given);
    }
    // A user may have given it another name since.
    if (!filing.is_new() &&
        (named != copies.end() || has(filing.filed_as, &StoredFiling::filed_as)))
      ++report.already_enrolled;
  }
  if (enrolled.empty()) return;
  PeopleIndex index;
  index.current(gallery);  // It may save its work, which it cannot do within a snapshot.
  const Snapshot snapshot(gallery);
  check_enrolled({gallery, *index.current(gallery), calibration}, enrolled, report);
}

}  // namespace

std::string Enrollment::Doubt::advice() const {
  std::string cause = fmt::format("looks unlike the other photos of {}", photo.label);
  if (is_before_birth) cause = fmt::format("was taken before {} was born", photo.label);
  if (looks_like) cause = fmt::format("looks like {}, not {}", *looks_like, photo.label);
  return fmt::format("{}: perhaps filed under the wrong person; it {}", photo.path, cause);
}

std::string Enrollment::Alias::advice() const {
  return fmt::format(
      "{} and {} look like one person, who is unknown while they have two names. If they are one, "
      "merge them",
      name, other);
}

Enrollment enroll(Gallery& gallery, const LabelledPhotos& given, const FaceAnalyser& analyser,
                  const Calibration& calibration, bool replace_changed) {
  gallery.check_encoder(analyser.encoder().identity());
  for (const LabelledPhoto& photo : given.photos) check_name(photo.label);
  Enrollment report{.skipped = given.skipped, .passed_over = given.passed_over};
  const std::vector<Filing> filings =
      plan_filings(gallery, given.photos, replace_changed, report.skipped);

  adopt_calibration(gallery, analyser.encoder().identity(), calibration);
  std::set<Path> listed;
  std::set<Path>
      folders;  // Only these are looked into, so that one photo does not cost a walk over all.
  std::vector<const Filing*> fresh;
  for (const Filing& filing : filings) {
    listed.insert(filing.file.stamp.path);
    folders.insert(filing.file.stamp.path.parent_path());
    if (filing.is_new()) fresh.push_back(&filing);
  }
  refresh(gallery, analyser, folders, [&](const Path& path) { return listed.contains(path); });

  FilingWriter writer(gallery, analyser.encoder().identity(), calibration, replace_changed, report);
  writer.begin(filings, folders);
  writer.batch().run([&] {
    Progress progress("Enrolling", std::ssize(fresh));
    for_each_readable(
        std::ssize(fresh), progress,
        [&](Index i) { return analyse_photo(fresh[i]->file.stamp, analyser); },
        [&](Index i, AnalysedFile photo) { writer.take(*fresh[i], std::move(photo)); },
        [&](Index i, const std::string& cause) {
          report.skipped.push_back({fresh[i]->given.path, cause});
        });
    writer.finish();
  });

  for (const Path& folder : folders)
    update_outside_dates(gallery, folder, [&](const Path& path) {
      return path.parent_path() == folder && listed.contains(path);
    });
  review(gallery, filings, calibration, report);
  skip_people_without_a_face(gallery, report);
  return report;
}

LabelledPhotos photos_of(const std::string& name, std::span<const Path> inputs) {
  PhotoListing listing;
  for (const Path& input : inputs) listing.append(list_samples(input));
  if (listing.photos.empty()) {
    listing.passed_over.tell();
    throw InputError("there are no photos in {}", fmt::join(inputs, ", "));
  }
  LabelledPhotos listed{.skipped = listing.skipped, .passed_over = listing.passed_over};
  for (const PhotoFile& photo : listing.photos)
    listed.photos.push_back({photo.path, clean_name(name)});
  pass_over_companions(listed);
  return listed;
}

}  // namespace facespan
