#include "facespan/gallery/labels/editing.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/gallery/store/twins.h"

namespace facespan {
namespace {

// One that is added begins as no face, so that undoing its coming is like undoing any other edit.
FaceId find_or_add(Gallery& gallery, const EncoderIdentity& encoder, MediaId media,
                   const NewFace& face) {
  for (const StoredFace& there : faces_at(gallery, media, face.face.box)) {
    if (there.label.state != FaceState::kNotAFace) return there.id;
  }
  use_encoder(gallery, encoder);
  lift_erasure(gallery, media, face.face.box);
  const FaceId id = add_face(gallery, media, face);
  write_label(gallery, id, {.state = FaceState::kNotAFace});
  return id;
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
  if (name_key(label.name.value_or("")) != name_key(name)) {
    label.name = clean_name(name);
    label.confirmed = false;
  }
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
    const EditId id = add_edit(gallery, edit.kind, edit.name);
    for (const FaceId face : std::set(faces.begin(), faces.end())) {
      const Label before = label_of(gallery, face);
      Label after = before;
      change(face, after);
      if (after == before) continue;
      // So that it is listed among the unnamed at once.
      if (before.name && !after.name && after.cluster == 0 && after.state != FaceState::kNotAFace)
        after.cluster = unused_cluster_number(gallery);
      write_former_label(gallery, {id, face, before});
      write_label(gallery, face, after);
      ++edit.faces;
    }
    if (edit.faces == 0) drop_edit(gallery, id);
    edit.id = edit.faces == 0 ? 0 : id;
  });
  return edit;
}

FaceId draw_face(Gallery& gallery, MediaId media, const Image& photo, const Box& box,
                 const FaceAnalyser& analyser) {
  const Face face = analyser.detector().face_in(photo, box_within(photo.size(), box));
  const NewFace drawn = NewFace::of(photo, face, analyser.encoder().embed(photo, face));
  FaceId id = 0;
  transact(gallery, [&] {
    id = find_or_add(gallery, analyser.encoder().identity(), media, drawn);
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
    std::optional<MediaId> media = find_media(gallery, photo);
    const std::optional<MediaId> twin =
        media ? std::nullopt : find_twin(gallery, photo, {&face, 1}, Certainty::kLikely);
    // A place alone is too little to bring a forgotten face back by.
    const bool is_twin = twin && !faces_at(gallery, *twin, face.face.box).empty();
    media = is_twin ? *twin : store_media(gallery, photo, media);
    id = find_or_add(gallery, encoder, *media, face);
    edit = edit_labels(gallery, {"name", name}, {&id, 1}, [&](FaceId, Label& label) {
      if (!label.name) give_name(label, name);
      if (name_key(*label.name) != name_key(name)) {
        throw InputError("the gallery has this very face as {}", *label.name);
      }
    });
  });
  return {id, edit};
}

std::function<void(Gallery&)> take_out_face(Gallery& gallery, FaceId id) {
  const StoredFace stored = gallery.face(id);
  auto bring_back = [id, face = NewFace::of(gallery, stored),
                     photo = stored_content(gallery, stored.media),
                     encoder = gallery.encoder()](Gallery& later) {
    if (encoder) use_encoder(later, *encoder);
    const MediaId media = store_media(later, photo, find_media(later, photo));
    lift_erasure(later, media, face.face.box);
    write_label(later, add_face(later, media, face, id), {.state = FaceState::kNotAFace});
  };
  // A scanned photo lacks a face only if that was forgotten, which it is then again.
  if (is_scanned(gallery, stored.media)) {
    erase_face(gallery, id, "");
  } else {
    write_label(gallery, id, {});
    drop_if_untouched(gallery, id);
    drop_if_abandoned(gallery, stored.media);
  }
  return bring_back;
}

}  // namespace facespan
