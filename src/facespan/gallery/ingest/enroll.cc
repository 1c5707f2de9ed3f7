#include "facespan/gallery/ingest/enroll.h"

#include <map>
#include <set>

#include "facespan/core/stop.h"
#include "facespan/core/text.h"
#include "facespan/gallery/ingest/backfill.h"
#include "facespan/gallery/ingest/enroll_checks.h"
#include "facespan/gallery/ingest/face_choice.h"
#include "facespan/gallery/ingest/filing_plan.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/media/photo_batch.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

// A commit waits for the disk, so it takes several photos; a kill costs no more than these.
constexpr std::size_t kPhotosPerCommit = 32;

// Takes the photos of one person after another, and writes them to the gallery.
class Clerk {
 public:
  Clerk(Gallery& gallery, const Encoder& encoder, const Calibration& calibration,
        VersionIndex* versions, Enrollment& report)
      : gallery_(gallery),
        identity_(encoder.identity()),
        calibration_(calibration),
        versions_(versions),
        agreement_(MatchRule::for_pairs(calibration, kAgreementRate)),
        report_(report) {}

  void queue(const Filing& filing) {
    if (filing.state != Filing::State::kKnown) added_.push_back(filing.photo);
    removed_.insert(removed_.end(), filing.outdates.begin(), filing.outdates.end());
    for (const auto& [face, box] : filing.displaces) {
      if (overlap(box, filing.photo.box) >= kSameFace) removed_.push_back(face);
    }
  }

  void take(const Filing& filing, PhotoToEnroll read) {
    if (!crowded_.empty() && crowded_.front().first.photo.person != filing.photo.person) {
      settle_crowded();
    }
    if (read.faces.size() > 1) {
      crowded_.emplace_back(filing, std::move(read));  // Until the person's others are in.
    } else {
      queue_with_face(filing, read, 0);
      if (added_.size() >= kPhotosPerCommit) commit();
    }
  }

  void finish() {
    if (!crowded_.empty()) settle_crowded();
    commit();
  }

  // Also once the work is stopped.
  void commit() {
    const StopScope unstoppable({});
    report_.added += file_photos(gallery_, identity_, calibration_, versions_, added_, removed_);
    added_.clear();
    removed_.clear();
  }

 private:
  void queue_with_face(Filing filing, const PhotoToEnroll& read, Index face) {
    filing.photo.content = read.content;
    if (!read.faces.empty()) {
      filing.photo.face = read.faces[face];
      filing.photo.box = filing.photo.face->face.box;
    }
    queue(filing);
  }

  // All in one commit, so that a run that is killed and repeated makes the same choices.
  void settle_crowded() {
    commit();
    std::vector<CrowdedPhoto> photos;
    photos.reserve(crowded_.size());
    for (const auto& [filing, read] : crowded_) {
      photos.push_back(read.choices());
    }
    const Matrix sole_faces = sole_faces_of(gallery_, crowded_.front().first.photo.person);
    const std::vector<FaceChoice> choices = choose_faces(photos, sole_faces, agreement_);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const auto& [filing, read] = crowded_[i];
      const std::vector<NewFace>& faces = read.faces;
      queue_with_face(filing, read, choices[i].face);
      report_.choices.push_back({filing.given, static_cast<int>(faces.size()),
                                 faces[choices[i].face].face.box, choices[i].by_agreement});
    }
    crowded_.clear();
  }

  Gallery& gallery_;
  EncoderIdentity identity_;
  const Calibration& calibration_;
  VersionIndex* versions_;  // Null if no photo is to be read.
  MatchRule agreement_;
  Enrollment& report_;
  std::vector<FiledPhoto> added_;
  std::vector<FaceId> removed_;
  std::vector<std::pair<Filing, PhotoToEnroll>> crowded_;
};

std::vector<FiledPhoto> filed_like_any(const Gallery& gallery, std::span<const Filing> filings) {
  std::vector<FiledPhoto> found;
  std::set<std::string> hashes;
  for (const Filing& filing : filings) {
    if (hashes.insert(filing.photo.sha256).second)
      std::ranges::move(photos_filed_like(gallery, filing.photo), std::back_inserter(found));
  }
  return found;
}

// Goes over all the photos, new or not, so that a second run still lists what needs attention.
void review(const Gallery& gallery, std::span<const Filing> filings, const Calibration& calibration,
            Enrollment& report) {
  std::map<std::pair<std::string, std::string>, FaceId> ids;
  std::set<std::pair<std::string, std::string>> filed;
  for (const FiledPhoto& photo : filed_like_any(gallery, filings)) {
    if (photo.stored_face == 0) ids[{"", photo.sha256}] = 0;
    if (!photo.person.empty()) ids[{name_key(photo.person), photo.sha256}] = photo.stored_face;
    if (!photo.filed_as.empty()) filed.emplace(photo.filed_as, photo.sha256);
  }

  std::map<FaceId, LabelledPhoto> enrolled;
  for (const Filing& filing : filings) {
    const LabelledPhoto given{filing.given.path, filing.photo.renamings.steps.empty()
                                                     ? filing.given.label
                                                     : filing.photo.person};
    const auto id = ids.find({name_key(filing.photo.person), filing.photo.sha256});
    if (id == ids.end()) {  // It has no face, could not be decoded, or was relabelled by a user.
      if (filing.state != Filing::State::kNew &&
          filed.contains({filing.photo.filed_as, filing.photo.sha256}))
        ++report.already_enrolled;
      if (ids.contains({"", filing.photo.sha256})) report.without_face.push_back(given);
      continue;
    }
    if (filing.state != Filing::State::kNew) ++report.already_enrolled;
    enrolled.emplace(id->second, given);
  }
  if (!enrolled.empty())
    check_enrolled({gallery, *PeopleIndex().current(gallery), calibration}, enrolled, report);
}

}  // namespace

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
  for (const Filing& filing : filings) listed.insert(filing.photo.file.path);
  // Only these folders are looked into, so that one photo does not cost a walk over all.
  std::set<Path> folders;
  for (const Path& path : listed) folders.insert(path.parent_path());
  const auto is_listed = [&](const Path& path) { return listed.contains(path); };
  fill_in_from_photos(gallery, folders, is_listed);
  renew_outdated_faces(gallery, analyser.encoder(), folders, is_listed);

  std::optional<VersionIndex> versions;
  if (std::ranges::count(filings, Filing::State::kNew, &Filing::state) > 0) {
    versions.emplace(gallery, calibration, folders, [&](const Path& path) {
      return folders.contains(path.parent_path()) && !listed.contains(path) && is_deleted(path);
    });
  }
  Clerk clerk(gallery, analyser.encoder(), calibration, versions ? &*versions : nullptr, report);
  std::vector<const Filing*> fresh;
  std::vector<Path> paths;
  for (const Filing& filing : filings) {
    if (filing.state == Filing::State::kNew) {
      fresh.push_back(&filing);
      paths.push_back(filing.given.path);
    } else if (filing.state != Filing::State::kCopy) {
      clerk.queue(filing);
    }
  }
  try {
    for_each_photo(
        paths, "Enrolling",
        [&](Index, const TaggedImage& photo) { return PhotoToEnroll::of(photo, analyser); },
        [&](Index i, PhotoToEnroll read) {
          if (!read.flaw.empty()) report.skipped.push_back({paths[i], read.flaw});
          clerk.take(*fresh[i], std::move(read));
        },
        [&](const Skipped& skipped) { report.skipped.push_back(skipped); });
  } catch (const Stopped&) {
    clerk.commit();
    throw;
  }
  clerk.finish();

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
