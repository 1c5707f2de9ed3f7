#include "facespan/gallery/ingest/enroll.h"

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
void review(const Gallery& gallery, std::span<const Filing> filings, Enrollment& report) {
  const auto stored = stored_like(gallery, filings);
  std::set<Index> held_back;
  for (const Enrollment::Outcome& face : report.faces) held_back.insert(face.position);
  for (Index position = 0; position < std::ssize(filings); ++position) {
    if (held_back.contains(position)) continue;
    const Filing& filing = filings[position];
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
      report.faces.push_back(
          {position, given,
           filing.is_new() ? Enrollment::Status::kAdded : Enrollment::Status::kAlreadyEnrolled,
           named->face});
    } else if (has(0, &StoredFiling::face)) {
      report.without_face.push_back(given);
    }
    // A user may have given it another name since.
    if (!filing.is_new() &&
        (named != copies.end() || has(filing.filed_as, &StoredFiling::filed_as)))
      ++report.already_enrolled;
  }
}

void read_new(std::span<const Filing> filings, const FaceAnalyser& analyser,
              std::vector<Skipped>& skipped,
              const std::function<void(const Filing&, AnalysedFile)>& take) {
  std::vector<const Filing*> fresh;
  for (const Filing& filing : filings) {
    if (filing.is_new()) fresh.push_back(&filing);
  }
  Progress progress("Enrolling", std::ssize(fresh));
  for_each_readable(
      std::ssize(fresh), progress,
      [&](Index i) { return analyse_photo(fresh[i]->file.stamp, analyser); },
      [&](Index i, AnalysedFile photo) { take(*fresh[i], std::move(photo)); },
      [&](Index i, const std::string& cause) { skipped.push_back({fresh[i]->given.path, cause}); });
}

std::string cause_of(const Enrollment::Doubt& doubt) {
  const std::string& name = doubt.photo.label;
  if (doubt.looks_like) return fmt::format("looks like {}, not {}", *doubt.looks_like, name);
  if (doubt.is_before_birth) return fmt::format("was taken before {} was born", name);
  return fmt::format("looks unlike the other photos of {}", name);
}

}  // namespace

std::string Enrollment::Doubt::advice() const {
  return fmt::format("{}: perhaps filed under the wrong person; it {}", photo.path,
                     cause_of(*this));
}

std::vector<std::string> Enrollment::Outcome::advice() const {
  std::vector<std::string> all(flaws.size());
  std::ranges::transform(flaws, all.begin(), advice_on);
  if (doubt) all.push_back("check the name: it " + cause_of(*doubt));
  return all;
}

std::string Enrollment::Alias::advice() const {
  return fmt::format(
      "{} and {} look like one person, who is unknown while they have two names. If they are one, "
      "merge them",
      name, other);
}

Enrollment enroll(Gallery& gallery, const LabelledPhotos& given, const FaceAnalyser& analyser,
                  const Calibration& calibration, bool replace_changed,
                  const EnrollOptions& options) {
  gallery.check_encoder(analyser.encoder().identity());
  for (const LabelledPhoto& photo : given.photos) check_name(photo.label);
  std::vector<Skipped> skipped = given.skipped;
  const std::vector<Filing> filings = plan_filings(gallery, given.photos, replace_changed, skipped);

  std::set<Path> listed;
  std::set<Path> folders;  // Only these are looked into, so one photo costs no walk over all.
  for (const Filing& filing : filings) {
    listed.insert(filing.file.stamp.path);
    folders.insert(filing.file.stamp.path.parent_path());
  }
  if (!options.dry_run) {
    adopt_calibration(gallery, analyser.encoder().identity(), calibration);
    refresh(gallery, analyser, folders, [&](const Path& path) { return listed.contains(path); });
  }

  // What may be rehearsed is read first. Otherwise each photo is stored as soon as it is read.
  const bool is_rehearsed = options.dry_run || options.gate == EnrollOptions::Gate::kStrict;
  std::vector<std::pair<const Filing*, AnalysedFile>> read;
  if (is_rehearsed) {
    read_new(filings, analyser, skipped, [&](const Filing& filing, AnalysedFile photo) {
      read.emplace_back(&filing, std::move(photo));
    });
  }
  return EnrollGate::run(gallery, options, [&](const EnrollGate& gate) {
    Enrollment report{.skipped = skipped, .passed_over = given.passed_over};
    FilingWriter writer(gallery, analyser.encoder().identity(), calibration, replace_changed, gate,
                        report);
    writer.begin(filings, folders);
    writer.batch().run([&] {
      for (const auto& [filing, photo] : read) writer.take(*filing, photo);
      if (!is_rehearsed)
        read_new(filings, analyser, report.skipped, std::bind_front(&FilingWriter::take, &writer));
      writer.finish();
    });
    for (const Path& folder : folders)
      update_outside_dates(gallery, folder, [&](const Path& path) {
        return path.parent_path() == folder && listed.contains(path);
      });
    review(gallery, filings, report);
    check_enrolled(gallery, {}, calibration, report);
    skip_people_without_a_face(gallery, report);
    return report;
  });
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
