#include "facespan/gallery/labels/edits.h"

#include <map>
#include <set>

#include "facespan/core/text.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/consents.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/dates.h"

namespace facespan {
namespace {

bool bears(const Label& label, const std::string& name) {
  return label.name && name_key(*label.name) == name_key(name);
}

// It was the person who was hidden, and the face is no longer theirs.
void take_name(Label& label) {
  if (label.name) label.state = FaceState::kShown;
  label.name.reset();
}

void refuse_name(Label& label, const std::string& name) {
  if (bears(label, name)) take_name(label);
  if (!label.refuses(name)) label.refused.push_back(name_key(name));
}

void give_state(Label& label, FaceState state) {
  label.state = state;
  if (state == FaceState::kNotAFace) label.name.reset();
}

// A person's consent and date of birth go with their name. A merge must not make anyone seem to
// have agreed, and it leaves the date under the old name too, for the case that it is undone.
void move_details(Gallery& gallery, const std::string& kind, const std::string& from,
                  const std::string& to) {
  const bool is_rename = kind == "rename";
  if (drop_consent(gallery, from) && is_rename) add_consent(gallery, to);
  const std::string born = birth_of(gallery, from);
  if (is_rename) store_birth(gallery, from, "");
  if (is_rename || birth_of(gallery, to).empty()) store_birth(gallery, to, born);
}

Edit move_person(Gallery& gallery, const char* kind, const std::string& from,
                 const std::string& to) {
  const std::string former = gallery.person(from).name;
  std::vector<FaceId> faces = gallery.faces_of(from);
  std::ranges::copy(faces_refusing(gallery, from), std::back_inserter(faces));
  const Edit edit = edit_labels(gallery, {kind, to}, faces, [&](FaceId, Label& label) {
    if (bears(label, former)) {
      label.name =
          to;  // Not by give_name(), as it stays confirmed, and the letter case may be new.
      std::erase(label.refused, name_key(to));
    } else if (std::erase(label.refused, name_key(former)) > 0 && !label.refuses(to) &&
               !bears(label, to)) {
      label.refused.push_back(name_key(to));
    }
  });
  if (edit.faces > 0) record_former_name(gallery, former);
  move_details(gallery, edit.kind, former, to);
  return edit;
}

// Of the newest edit, whose outcome the faces still show.
Edit with_answers(const Gallery& gallery, Edit edit) {
  if (edit.kind != "review") return edit;
  edit.answers = Edit::Answers();
  auto& [yes, no, not_faces] = *edit.answers;
  for (const FormerLabel& former : labels_before(gallery, edit.id)) {
    const Label label = label_of(gallery, former.face);
    ++(label.state == FaceState::kNotAFace ? not_faces : label.name ? yes : no);
  }
  return edit;
}

Edit edit_of(const Gallery& gallery, const StoredEdit& stored) {
  return with_answers(gallery, {stored.kind, stored.name, stored.faces, stored.id});
}

}  // namespace

Edit name_faces(Gallery& gallery, std::span<const FaceId> faces, const std::string& name) {
  return edit_labels(gallery, {"name", name}, faces,
                     [&](FaceId, Label& label) { give_name(label, name); });
}

Edit name_cluster(Gallery& gallery, ClusterId cluster, const std::string& name) {
  Edit edit;
  transact(gallery, [&] {
    const std::vector<FaceId> all = faces_of_cluster(gallery, cluster);
    std::vector<FaceId> willing = all;
    std::erase_if(willing, [&](FaceId face) { return label_of(gallery, face).refuses(name); });
    edit = name_faces(gallery, willing.empty() ? all : willing, name);
  });
  return edit;
}

Edit unname_faces(Gallery& gallery, std::span<const FaceId> faces) {
  return edit_labels(gallery, {"unname"}, faces, [](FaceId, Label& label) { take_name(label); });
}

Edit review(Gallery& gallery, const std::string& name, const Review& answers) {
  const std::set<FaceId> yes(answers.yes.begin(), answers.yes.end());
  const std::set<FaceId> no(answers.no.begin(), answers.no.end());
  std::vector<FaceId> all = answers.not_faces;
  all.insert(all.end(), yes.begin(), yes.end());
  all.insert(all.end(), no.begin(), no.end());
  const auto answer = [&](FaceId face, Label& label) {
    if (label.name && !bears(label, name)) return;
    if (yes.contains(face)) {
      give_name(label, name);
    } else if (no.contains(face)) {
      refuse_name(label, name);
    } else {
      give_state(label, FaceState::kNotAFace);
    }
  };
  Edit edit;
  transact(gallery, [&] {
    edit = with_answers(gallery,
                        edit_labels(gallery, {"review", gallery.person(name).name}, all, answer));
  });
  return edit;
}

Edit rename_person(Gallery& gallery, const std::string& name, const std::string& new_name) {
  Edit edit;
  transact(gallery, [&] {
    const std::optional<std::string> holder = gallery.spelling_of(new_name);
    if (holder && name_key(*holder) != name_key(name)) {
      throw InputError("the gallery has a {} already; if they are one person, merge them", *holder);
    }
    edit = move_person(gallery, "rename", name, clean_name(new_name));
    // The first face to take the name took the gallery's old spelling of it from the others.
    respell(gallery, new_name);
  });
  return edit;
}

Edit merge_people(Gallery& gallery, const std::string& name, const std::string& into) {
  Edit edit;
  transact(gallery, [&] { edit = move_person(gallery, "merge", name, gallery.person(into).name); });
  return edit;
}

Edit separate_people(Gallery& gallery, const std::string& name, const std::string& other) {
  Edit edit;
  transact(gallery, [&] {
    const Person first = gallery.person(name);
    const Person second = gallery.person(other);
    if (first.name == second.name) throw InputError("name two people, not {} twice", first.name);
    edit = edit_labels(gallery, {"separate", first.name},
                       std::array{first.clearest, second.clearest}, [&](FaceId face, Label& label) {
                         refuse_name(label, face == first.clearest ? second.name : first.name);
                       });
  });
  return edit;
}

Edit confirm_names(Gallery& gallery, std::span<const FaceId> faces) {
  return edit_labels(gallery, {"confirm"}, faces, [](FaceId face, Label& label) {
    if (!label.name) throw InputError("face {} has no name to confirm", face);
    label.confirmed = true;
  });
}

Edit group_faces(Gallery& gallery, std::span<const FaceId> faces) {
  Edit edit;
  transact(gallery, [&] {
    const ClusterId cluster = unused_cluster_number(gallery);
    edit = edit_labels(gallery, {"group"}, faces, [&](FaceId, Label& label) {
      if (label.name) refuse_name(label, std::string(*label.name));
      label.cluster = cluster;
      label.pinned = true;
    });
  });
  return edit;
}

Edit set_state(Gallery& gallery, std::span<const FaceId> faces, FaceState state) {
  const char* kind = std::array{"show", "hide", "remove"}[static_cast<int>(state)];
  return edit_labels(gallery, {kind}, faces,
                     [&](FaceId, Label& label) { give_state(label, state); });
}

Person set_birth(Gallery& gallery, const std::string& name, const std::string& date) {
  const std::string born = date.empty() ? "" : typed_date(date);
  Person person;
  transact(gallery, [&] {
    person = gallery.person(name);
    person.born = born;
    store_birth(gallery, name, born);
  });
  return person;
}

std::optional<Edit> last_edit(const Gallery& gallery) {
  const std::optional<StoredEdit> last = edit_to_undo(gallery);
  return last ? std::optional(edit_of(gallery, *last)) : std::nullopt;
}

UndoneEdit undo(Gallery& gallery, std::optional<std::int64_t> id) {
  UndoneEdit edit;
  bool were_regrouped = false;
  transact(gallery, [&] {
    const std::optional<StoredEdit> last = edit_to_undo(gallery);
    if (!last) throw InputError("there is nothing to undo, as {} has no edit left", gallery.path());
    if (id && *id != last->id)
      throw InputError("that is no longer the last edit, so nothing was undone");
    edit = {edit_of(gallery, *last), {}, last->former_name};
    std::set<std::string> names;
    for (const auto& [_, face, label] : labels_before(gallery, last->id)) {
      edit.changes.push_back({face, label, label_of(gallery, face)});
      write_label(gallery, face, label);
      were_regrouped |= label.cluster == kRegrouped;
      if (label.name) names.insert(*label.name);
    }
    for (const std::string& name : names) respell(gallery, name);
    if (edit.kind == "rename" && edit.former_name)
      move_details(gallery, edit.kind, *edit.name, *edit.former_name);
    drop_edits_from(gallery, last->id);
    for (const auto& [face, before, after] : edit.changes) {
      const bool came_with_it = edit.kind == "name" && before.state == FaceState::kNotAFace &&
                                former_labels_of(gallery, face).empty();
      if (came_with_it) edit.returns.push_back(take_out_face(gallery, face));
    }
  });
  // Their old cluster would stand beside the one that the person's other faces are in now.
  if (were_regrouped) {
    if (const auto calibration = stored_calibration(gallery, *gallery.encoder()))
      cluster(gallery, *calibration);
  }
  return edit;
}

Edit redo(Gallery& gallery, const UndoneEdit& undone) {
  std::map<FaceId, const UndoneEdit::Change*> changes;
  for (const UndoneEdit::Change& change : undone.changes) changes[change.face] = &change;
  const auto faces = changes | std::views::keys;
  Edit edit;
  transact(gallery, [&] {
    for (const auto& bring_back : undone.returns) bring_back(gallery);
    edit = edit_labels(
        gallery, {undone.kind, undone.name}, std::vector(faces.begin(), faces.end()),
        [&](FaceId face, Label& label) {
          const auto& [_, before, after] = *changes[face];
          if (std::tie(label.name, label.refused, label.state) !=
              std::tie(before.name, before.refused, before.state)) {
            throw InputError("those faces have been edited since, so nothing was redone");
          }
          // The faces may have been clustered anew meanwhile.
          const ClusterId cluster = after.pinned ? after.cluster : label.cluster;
          label = after;
          label.cluster = cluster;
        });
    edit.answers = undone.answers;
    if (edit.faces == 0 || !undone.former_name) return;
    record_former_name(gallery, *undone.former_name);
    respell(gallery, *undone.name);
    move_details(gallery, undone.kind, *undone.former_name, *undone.name);
  });
  return edit;
}

}  // namespace facespan
