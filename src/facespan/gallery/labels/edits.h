#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

// What users do to labels. Each edit is saved at once, and undo() takes them back, the latest
// first. All throw InputError for a face, cluster or person that the gallery lacks, and for a name
// that is empty, has a control character or is longer than kMaxNameBytes.

constexpr std::size_t kMaxNameBytes = 250;

struct Edit {
  std::string kind;  // "name", "review", "rename", "merge", "group", "hide", "show", "remove", ...
  std::optional<std::string> name;
  std::int64_t faces = 0;  // Those that it changed. With none, it is not recorded.
};

Edit name_faces(Gallery& gallery, std::span<const FaceId> faces, const std::string& name);

// Leaves out those of its faces that were said not to be that person.
Edit name_cluster(Gallery& gallery, ClusterId cluster, const std::string& name);

// The answers to "is this NAME?". A no takes that name from a face, and is remembered.
struct Review {
  std::vector<FaceId> yes;
  std::vector<FaceId> no;
  std::vector<FaceId> not_faces;
};
Edit review(Gallery& gallery, const std::string& name, const Review& answers);

// Refuses a name that someone else has: merge_people() is for that.
Edit rename_person(Gallery& gallery, const std::string& name, const std::string& new_name);
Edit merge_people(Gallery& gallery, const std::string& name, const std::string& into);

// Makes the faces an unnamed cluster of their own, which clustering leaves as it is. That splits
// them from a person or a cluster, or merges clusters.
Edit group_faces(Gallery& gallery, std::span<const FaceId> faces);

// A hidden face keeps its name but is left out of clusters and suggestions.
Edit set_state(Gallery& gallery, std::span<const FaceId> faces, FaceState state);

std::optional<Edit> last_edit(const Gallery& gallery);

// Returns the edit that was taken back, and throws InputError if there is none. If the faces were
// clustered since, those that it leaves unnamed are clustered with the rest.
Edit undo(Gallery& gallery);

}  // namespace facespan
