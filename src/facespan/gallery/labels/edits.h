#pragma once

#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

// What users do to labels. Each edit is saved at once, and undo() takes them back, the latest
// first. All throw InputError for a face, cluster or person that the gallery lacks, and for a name
// that is empty, has a control character or is longer than kMaxNameBytes.

constexpr std::size_t kMaxNameBytes = 250;

struct Edit {
  struct Answers {
    std::int64_t yes = 0;
    std::int64_t no = 0;
    std::int64_t not_faces = 0;
  };

  std::string kind;  // "name", "review", "rename", "merge", "group", "hide", "show", "remove", ...
  std::optional<std::string> name;
  std::int64_t faces = 0;          // Those that it changed. With none, it is not recorded.
  std::int64_t id = 0;             // Higher for a later edit; zero if it is not recorded.
  std::optional<Answers> answers;  // Of a review.
};

Edit name_faces(Gallery& gallery, std::span<const FaceId> faces, const std::string& name);

// Leaves out those of its faces that were said not to be that person, unless all were.
Edit name_cluster(Gallery& gallery, ClusterId cluster, const std::string& name);

// Unlike a no in a review, this is not remembered.
Edit unname_faces(Gallery& gallery, std::span<const FaceId> faces);

// The answers to "is this NAME?" for a person of the gallery. A no takes that name from a face, and
// is remembered. A face that has got another name since it was asked about keeps that.
struct Review {
  std::vector<FaceId> yes;
  std::vector<FaceId> no;
  std::vector<FaceId> not_faces;
};
Edit review(Gallery& gallery, const std::string& name, const Review& answers);

// Refuses a name that someone else has: merge_people() is for that.
Edit rename_person(Gallery& gallery, const std::string& name, const std::string& new_name);
Edit merge_people(Gallery& gallery, const std::string& name, const std::string& into);

// Says that two people who look like one are two: the clearest face of each is not the other.
Edit separate_people(Gallery& gallery, const std::string& name, const std::string& other);

// Says that the faces' names are right, so that checks no longer doubt them.
Edit confirm_names(Gallery& gallery, std::span<const FaceId> faces);

// Makes the faces an unnamed cluster of their own, which clustering leaves as it is. That splits
// them from a person or a cluster, or merges clusters.
Edit group_faces(Gallery& gallery, std::span<const FaceId> faces);

// A hidden face keeps its name but is left out of clusters and suggestions.
Edit set_state(Gallery& gallery, std::span<const FaceId> faces, FaceState state);

// `date` is a year, a month or a day, such as "2019-07", or empty for none. This is no edit of
// labels, so undo() leaves it.
Person set_birth(Gallery& gallery, const std::string& name, const std::string& date);

std::optional<Edit> last_edit(const Gallery& gallery);

// An edit that was taken back, with what it takes to make it again.
struct UndoneEdit : Edit {
  struct Change {
    FaceId face = 0;
    Label before;
    Label after;
  };
  std::vector<Change> changes;
  std::optional<std::string> former_name;              // Of a rename or a merge.
  std::vector<std::function<void(Gallery&)>> returns;  // Each brings back a face that it had added.
};

// Throws InputError if there is no edit, or the last is not that of `id`. If the faces were
// clustered since, those that it leaves unnamed are clustered with the rest.
UndoneEdit undo(Gallery& gallery, std::optional<std::int64_t> id = {});

// Throws InputError if one of its faces has got another label since.
Edit redo(Gallery& gallery, const UndoneEdit& undone);

}  // namespace facespan
