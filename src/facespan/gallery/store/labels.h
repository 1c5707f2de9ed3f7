#pragma once

// The labels of faces, and the edits that made them.

#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

using EditId = std::int64_t;

// In a former label: the face was in a cluster that is no more, as the faces were grouped anew.
constexpr ClusterId kRegrouped = -1;

Label label_of(const Gallery& gallery, FaceId face);  // Throws InputError if there is no such face.
void write_label(Gallery& gallery, FaceId face, const Label& label);

// With its edits to undo, and the name that it was enrolled under.
void copy_label(Gallery& gallery, const StoredFace& from, FaceId to);

// Gives all the person's faces this spelling of their name.
void respell(Gallery& gallery, const std::string& name);

// Those that were said not to be this person, and those that were said not to be someone.
std::vector<FaceId> faces_refusing(const Gallery& gallery, const std::string& name);
std::vector<FaceId> faces_with_refusals(const Gallery& gallery);

// The key of each person whom some face was said not to be.
std::set<std::string> refused_people(const Gallery& gallery);

// The keys of each two people who both have a face that was said not to be the other; in both
// orders.
std::set<std::pair<std::string, std::string>> people_told_apart(const Gallery& gallery);

struct StoredEdit {
  EditId id = 0;
  std::string kind;
  std::optional<std::string> name;
  std::optional<std::string> former_name;  // Of a rename or a merge.
  std::int64_t faces = 0;
};

EditId add_edit(Gallery& gallery, const std::string& kind, const std::optional<std::string>& name);
void record_former_name(Gallery& gallery, const std::string& name);  // Of the newest edit.
void drop_edit(Gallery& gallery, EditId edit);
void drop_empty_edits(Gallery& gallery);  // Those whose faces have all gone.
void drop_edits_from(Gallery& gallery, EditId first);

EditId newest_edit(const Gallery& gallery);  // Zero if there is none.
bool has_edit(const Gallery& gallery, EditId edit);
std::optional<StoredEdit> edit_to_undo(const Gallery& gallery);
std::vector<StoredEdit> edits_with_names(const Gallery& gallery);
std::vector<StoredEdit> renames_after(const Gallery& gallery,
                                      EditId edit);  // And merges; in order.

// A face's label as it was before an edit.
struct FormerLabel {
  EditId edit = 0;
  FaceId face = 0;
  Label label;
};

void write_former_label(Gallery& gallery, const FormerLabel& former);
void drop_former_labels(Gallery& gallery, FaceId face);
std::vector<FormerLabel> former_labels(const Gallery& gallery);
std::vector<FormerLabel> labels_before(const Gallery& gallery, EditId edit);
std::vector<FormerLabel> former_labels_of(const Gallery& gallery, FaceId face);

// Each name that a named face has had or was enrolled under, with the key of the one that it has.
std::vector<std::pair<std::string, std::string>> former_names(const Gallery& gallery);

}  // namespace facespan
