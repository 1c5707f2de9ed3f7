#include "facespan/gallery/edits.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/gallery/clusters.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

void refuse_name(Label& label, const std::string& name) {
  if (label.name && name_key(*label.name) == name_key(name)) label.name.reset();
  if (!label.refuses(name)) label.refused.push_back(name_key(name));
}

void give_state(Label& label, FaceState state) {
  label.state = state;
  if (state == FaceState::kNotAFace) label.name.reset();
}

// The first face to take a name would take the gallery's old spelling of it from the others.
void respell(Gallery& gallery, const std::string& name) {
  Sql(gallery, "UPDATE faces SET name = ?1 WHERE name_key = ?2 AND name != ?1", clean_name(name),
      name_key(name))
      .exec();
}

Edit move_person(Gallery& gallery, const char* kind, const std::string& from,
                 const std::string& to) {
  const std::string former = gallery.person(from).name;
  const std::string key = name_key(former);
  std::vector<FaceId> faces = gallery.faces_of(from);
  std::ranges::copy(faces_refusing(gallery, from), std::back_inserter(faces));
  const Edit edit = edit_labels(gallery, {kind, to}, faces, [&](FaceId, Label& label) {
    if (label.name && name_key(*label.name) == key) {
      give_name(label, to);
      label.name = to;  // Also if only its letter case is new.
    } else if (std::erase(label.refused, key) > 0 && !label.refuses(to) &&
               name_key(label.name.value_or("")) != name_key(to)) {
      label.refused.push_back(name_key(to));
    }
  });
  if (edit.faces > 0) {
    Sql(gallery, "UPDATE edits SET former_name = ? WHERE id = (SELECT max(id) FROM edits)", former)
        .exec();
  }
  return edit;
}

// One that is added begins as no face, so that undoing its coming is like undoing any other edit.
FaceId find_or_add(Gallery& gallery, const EncoderIdentity& encoder, MediaId media,
                   const NewFace& face) {
  for (const StoredFace& there : faces_at(gallery, media, face.face.box)) {
    if (there.label.state != FaceState::kNotAFace) return there.id;
  }
  use_encoder(gallery, encoder);
  lift_erasure(gallery, media, face.face.box);
  const FaceId id = add_face(gallery, media, face);
  LabelWriter(gallery).write(id, {.state = FaceState::kNotAFace});
  return id;
}

std::optional<std::int64_t> last_edit_id(const Gallery& gallery) {
  return Sql(gallery, "SELECT max(edit) FROM former_labels").first();
}

}  // namespace

void check_name(const std::string& name) {
  const std::string clean = clean_name(name);
  if (clean.empty()) throw InputError("a name cannot be empty");
  if (clean.size() > kMaxNameBytes) {
    throw InputError("a name may have {} bytes, and '{:.20}...' has {}", kMaxNameBytes, clean,
                     clean.size());
  }
  if (std::ranges::any_of(clean, [](unsigned char letter) { return letter < ' '; })) {
    throw InputError("the name '{}' has a control character in it", printable(clean));
  }
}

void give_name(Label& label, const std::string& name) {
  if (name_key(label.name.value_or("")) != name_key(name)) label.name = clean_name(name);
  std::erase(label.refused, name_key(name));
  if (label.state == FaceState::kNotAFace) label.state = FaceState::kShown;
}

Edit edit_labels(Gallery& gallery, Edit edit, std::span<const FaceId> faces,
                 const std::function<void(FaceId, Label&)>& change) {
  if (edit.name) check_name(*edit.name);
  transact(gallery, [&] {
    if (edit.name && edit.kind != "rename") {
      edit.name = gallery.spelling_of(*edit.name).value_or(clean_name(*edit.name));
    }
    const std::int64_t id =
        *Sql(gallery, "INSERT INTO edits (kind, name) VALUES (?, ?) RETURNING id", edit.kind,
             edit.name)
             .first();
    Sql read(gallery, "SELECT " + kLabelColumns + " FROM faces WHERE id = ?");
    LabelWriter writer(gallery);
    for (const FaceId face : std::set(faces.begin(), faces.end())) {
      if (!read.with(face).executeStep()) throw InputError("the gallery has no face {}", face);
      const Label before = label_in(read, 0);
      Label after = before;
      change(face, after);
      if (after == before) continue;
      writer.write_former(id, face, before);
      writer.write(face, after);
      ++edit.faces;
    }
    if (edit.faces == 0) Sql(gallery, "DELETE FROM edits WHERE id = ?", id).exec();
  });
  return edit;
}

Edit name_faces(Gallery& gallery, std::span<const FaceId> faces, const std::string& name) {
  return edit_labels(gallery, {"name", name}, faces,
                     [&](FaceId, Label& label) { give_name(label, name); });
}

Edit name_cluster(Gallery& gallery, ClusterId cluster, const std::string& name) {
  Edit edit;
  transact(gallery, [&] {
    edit = edit_labels(gallery, {"name", name}, faces_of_cluster(gallery, cluster),
                       [&](FaceId, Label& label) {
                         if (!label.refuses(name)) give_name(label, name);
                       });
  });
  return edit;
}

Edit review(Gallery& gallery, const std::string& name, const Review& answers) {
  const std::set<FaceId> yes(answers.yes.begin(), answers.yes.end());
  const std::set<FaceId> no(answers.no.begin(), answers.no.end());
  std::vector<FaceId> all = answers.not_faces;
  all.insert(all.end(), yes.begin(), yes.end());
  all.insert(all.end(), no.begin(), no.end());
  return edit_labels(gallery, {"review", name}, all, [&](FaceId face, Label& label) {
    if (yes.contains(face)) {
      give_name(label, name);
    } else if (no.contains(face)) {
      refuse_name(label, name);
    } else {
      give_state(label, FaceState::kNotAFace);
    }
  });
}

Edit rename_person(Gallery& gallery, const std::string& name, const std::string& new_name) {
  Edit edit;
  transact(gallery, [&] {
    const std::optional<std::string> holder = gallery.spelling_of(new_name);
    if (holder && name_key(*holder) != name_key(name)) {
      throw InputError("the gallery has a {} already; if they are one person, merge them", *holder);
    }
    edit = move_person(gallery, "rename", name, clean_name(new_name));
    respell(gallery, new_name);
  });
  return edit;
}

Edit merge_people(Gallery& gallery, const std::string& name, const std::string& into) {
  Edit edit;
  transact(gallery, [&] { edit = move_person(gallery, "merge", name, gallery.person(into).name); });
  return edit;
}

Edit group_faces(Gallery& gallery, std::span<const FaceId> faces) {
  Edit edit;
  transact(gallery, [&] {
    // Other clusters are numbered after one of their faces, so this takes a number that none gets.
    const ClusterId cluster =
        Sql(gallery, "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'faces' RETURNING seq")
            .first()
            .value_or(0);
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

FaceId draw_face(Gallery& gallery, MediaId media, const Image& photo, const Box& box,
                 const FaceReader& reader) {
  constexpr float kLeastSide = 8;
  const Box inside = box & Box({0, 0}, photo.size());
  const bool large_enough = inside.width >= kLeastSide && inside.height >= kLeastSide;
  if (!large_enough) {
    throw InputError("a face's box must cover at least {0} x {0} pixels of its photo", kLeastSide);
  }
  const Face face = reader.detector().face_in(photo, inside);
  const NewFace drawn = NewFace::of(photo, face, reader.encoder().embed(photo, face));
  FaceId id = 0;
  transact(gallery, [&] {
    id = find_or_add(gallery, reader.encoder().identity(), media, drawn);
    edit_labels(gallery, {"draw"}, {&id, 1}, [](FaceId, Label& label) {
      if (label.state == FaceState::kNotAFace) label = {};
    });
  });
  return id;
}

std::pair<FaceId, Edit> add_named_face(Gallery& gallery, const EncoderIdentity& encoder,
                                       const Content& photo, const NewFace& face,
                                       const std::string& name) {
  Edit edit;
  FaceId id = 0;
  transact(gallery, [&] {
    id = find_or_add(gallery, encoder, store_media(gallery, photo), face);
    edit = edit_labels(gallery, {"name", name}, {&id, 1}, [&](FaceId, Label& label) {
      if (!label.name) give_name(label, name);
      if (name_key(*label.name) != name_key(name)) {
        throw InputError("the gallery has this very face as {}", *label.name);
      }
    });
  });
  return {id, edit};
}

std::optional<Edit> last_edit(const Gallery& gallery) {
  Sql query(gallery,
            "SELECT kind, name, (SELECT count(*) FROM former_labels WHERE edit = id) FROM edits "
            "WHERE id = ?",
            last_edit_id(gallery));
  if (!query.executeStep()) return std::nullopt;
  return Edit{query.text(0), query.isColumnNull(1) ? std::nullopt : std::optional(query.text(1)),
              query.integer(2)};
}

std::optional<Edit> undo(Gallery& gallery) {
  std::optional<Edit> edit;
  bool were_regrouped = false;
  transact(gallery, [&] {
    edit = last_edit(gallery);
    if (!edit) return;
    const std::optional<std::int64_t> id = last_edit_id(gallery);
    LabelWriter writer(gallery);
    std::set<std::string> names;
    for (Sql former(gallery, "SELECT face, " + kLabelColumns + " FROM former_labels WHERE edit = ?",
                    id);
         former.executeStep();) {
      const Label label = label_in(former, 1);
      writer.write(former.integer(0), label);
      were_regrouped |= label.cluster == kRegrouped;
      if (label.name) names.insert(*label.name);
    }
    for (const std::string& name : names) respell(gallery, name);
    Sql(gallery, "DELETE FROM edits WHERE id >= ?", id).exec();
  });
  // Their old cluster would stand beside the one that the person's other faces are in now.
  if (were_regrouped) cluster(gallery, gallery.calibration());
  return edit;
}

}  // namespace facespan
