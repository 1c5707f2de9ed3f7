#pragma once

// The edits that take faces from outside the gallery, and the steps that all edits are made of.

#include "facespan/gallery/contents.h"
#include "facespan/gallery/labels/edits.h"

namespace facespan {

// Adds a face that the detector missed, or finds the one that is there. `photo` is the media's.
FaceId draw_face(Gallery& gallery, MediaId media, const Image& photo, const Box& box,
                 const FaceAnalyser& analyser);

// Names a face of a photo that need have no file. Refuses one that has another name.
std::pair<FaceId, Edit> add_named_face(Gallery& gallery, const EncoderIdentity& encoder,
                                       const Content& photo, const NewFace& face,
                                       const std::string& name);

// Erases a face that add_named_face() added. Returns what brings it back as no face, from memory.
std::function<void(Gallery&)> take_out_face(Gallery& gallery, FaceId id);

// Any change of labels, as one edit.
Edit edit_labels(Gallery& gallery, Edit edit, std::span<const FaceId> faces,
                 const std::function<void(FaceId, Label&)>& change);

void give_name(Label& label, const std::string& name);
void check_name(const std::string& name);

}  // namespace facespan
