// Edits that are made only if the gallery is still as their user saw it.

#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/tasks/collection.h"

namespace facespan {
namespace {

std::string key_of(const std::optional<std::string>& name) { return name_key(name.value_or("")); }

bool still_holds(const Gallery& gallery, const SeenLabel& seen) try {
  const Label label = label_of(gallery, seen.face);
  return key_of(label.name) == key_of(seen.name) &&
         label.state == seen.state.value_or(label.state) &&
         std::ranges::is_permutation(label.refused, seen.refused.value_or(label.refused));
} catch (const InputError&) {
  return false;  // The face is gone.
}

void check_labels_seen(const Gallery& gallery, std::span<const SeenLabel> labels) {
  std::vector<FaceId> changed;
  for (const SeenLabel& seen : labels) {
    if (!still_holds(gallery, seen)) changed.push_back(seen.face);
  }
  if (changed.empty()) return;
  throw Conflict(Conflict::Reason::kChanged, changed,
                 fmt::format("Nothing was saved, as {} changed meanwhile. Look again",
                             changed.size() == 1 ? "that face was" : "those faces were"));
}

bool has_members_seen(const Gallery& gallery, const FaceSelection& selection, FaceState state,
                      const EditConditions& conditions) {
  const std::int64_t size = *conditions.size;
  if (const auto* name = std::get_if<std::string>(&selection))
    return std::ssize(gallery.faces_of(*name)) == size;
  const auto* cluster = std::get_if<ClusterId>(&selection);
  if (!cluster) throw InputError("a size can be expected only of a cluster or a person");
  const std::vector<FaceId> members = members_of(gallery, *cluster, state);
  return std::ssize(members) == size &&
         std::ranges::all_of(conditions.labels, [&](const SeenLabel& seen) {
           return std::ranges::count(members, seen.face) > 0;
         });
}

// A video may show a person many times, and a face that was enrolled under two names has two rows
// in one place.
bool has_namesake_in_photo(const Gallery& gallery, const StoredFace& face) {
  return !face.span && std::ranges::any_of(gallery.faces(gallery.faces_in(face.media)),
                                           [&](const StoredFace& other) {
                                             return other.label.name == face.label.name &&
                                                    overlap(other.face.box, face.face.box) < 0.9F;
                                           });
}

void check_once_per_photo(const Gallery& gallery, const Edit& edit) {
  if (edit.kind == "rename") return;
  for (const FormerLabel& former : labels_before(gallery, edit.id)) {
    const StoredFace face = gallery.face(former.face);
    if (!face.label.name || key_of(face.label.name) == key_of(former.label.name) ||
        !has_namesake_in_photo(gallery, face)) {
      continue;
    }
    throw Conflict(Conflict::Reason::kNamedTwice, {face.id},
                   fmt::format("{} would be on two faces of {}", *face.label.name,
                               face.paths.empty() ? Path("one photo") : face.paths[0].filename()));
  }
}

}  // namespace

Edit Collection::edit(const FaceSelection& faces, const EditConditions& conditions,
                      const std::function<Edit(Gallery&)>& make, FaceState state) const {
  const auto gallery = recognizer_.gallery();
  Edit made;
  transact(*gallery, [&] {
    check_labels_seen(*gallery, conditions.labels);
    if (conditions.size && !has_members_seen(*gallery, faces, state, conditions)) {
      throw Conflict(Conflict::Reason::kChanged, {},
                     "Nothing was saved, as faces came or went meanwhile. Look again");
    }
    made = make(*gallery);
    if (conditions.once_per_photo) check_once_per_photo(*gallery, made);
  });
  return made;
}

}  // namespace facespan
