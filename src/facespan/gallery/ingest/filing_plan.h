#pragma once

// The plan of an enrolment: that of its files, and what becomes of the names in them.

#include <map>

#include "facespan/data/labelled_photos.h"
#include "facespan/gallery/ingest/plan.h"
#include "facespan/gallery/store/filings.h"

namespace facespan {

// What has become of a name that photos were enrolled under.
struct Renamings {
  std::string name;               // That its person has now.
  EditId since = 0;               // The last edit before photos were first enrolled under it.
  std::vector<StoredEdit> steps;  // The renames and merges since then.
};

// One photo, filed under a person.
struct Filing {
  LabelledPhoto given;
  PlannedFile file;
  std::string filed_as;  // The key of the given name.
  Renamings person;
  bool is_copy = false;  // Of another photo of that person in this enrolment, and so passed over.

  // Of one that the gallery has: its person's box, and that face if a user named it and it is yet
  // to be filed.
  Box box;
  FaceId named_by_hand = 0;

  std::vector<FaceId> outdates;  // What was enrolled from its file before that changed.

  // The other names of its photo, if it has but one face. One that lies where this filing's face
  // does gives way.
  std::vector<StoredFiling> displaces;

  bool is_new() const { return !is_copy && file.step == PlannedFile::Step::kRead; }
};

// The photos in their order, but each person's together. Those that are no files go to `skipped`.
std::vector<Filing> plan_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 bool replace_changed, std::vector<Skipped>& skipped);

// What the gallery has of their photos, by the hash of the file.
std::map<std::string, std::vector<StoredFiling>> stored_like(const Gallery& gallery,
                                                             std::span<const Filing> filings);

}  // namespace facespan
