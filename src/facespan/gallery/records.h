#pragma once

// For this module's sources: the steps that changes are made of. Those that write belong in a
// transaction.

#include "facespan/gallery/contents.h"
#include "facespan/gallery/database.h"

namespace facespan {

// Two boxes in one photo that overlap so much are one face, whichever detector or user drew them.
constexpr float kSameFace = 0.3F;

// Of a row of `faces`: whether a user has labelled or enrolled it, or undoing an edit would.
inline const std::string kTouched =
    "(name IS NOT NULL OR refused IS NOT NULL OR state != 0 OR pinned OR filed_as IS NOT NULL OR "
    "EXISTS (SELECT 1 FROM former_labels WHERE face = faces.id))";

// In a former label: the face was in a cluster that is no more, as the faces were grouped anew.
constexpr ClusterId kRegrouped = -1;

// Makes it the encoder in use. Throws InputError if another filled the gallery.
void use_encoder(Gallery& gallery, const EncoderIdentity& identity);

// The photo or video with that fingerprint, which is added if it is new.
MediaId store_media(Gallery& gallery, const Content& content);

// Whether the file is missing from a folder that still holds something, and so is not unplugged.
bool is_deleted(const Path& file);

void unlink_deleted_files(Gallery& gallery, MediaId media);

// Records that the file holds `media`, and drops that one's paths whose files were deleted.
// Returns what the file held before, if that was something else.
std::optional<MediaId> link_file(Gallery& gallery, const FileStamp& file, const std::string& sha256,
                                 MediaId media);

// Drops a photo or video that no file holds, but for what users did to it and no later
// version has taken over.
void drop_if_abandoned(Gallery& gallery, MediaId media);

FaceId add_face(Gallery& gallery, MediaId media, const NewFace& face);

// For a face that a user adds by hand, where one was forgotten before.
void lift_erasure(Gallery& gallery, MediaId media, const Box& box);

// The photo's faces that lie at `box`, whatever their state, the nearest first.
std::vector<StoredFace> faces_at(const Gallery& gallery, MediaId media, const Box& box);

// Those that were said not to be this person.
std::vector<FaceId> faces_refusing(const Gallery& gallery, const std::string& name);

// The order in which label_in() reads them.
inline const std::string kLabelColumns = "name, refused, state, cluster, pinned";
Label label_in(const Sql& row, int first_column);

// Sets labels, in `faces` or as they were before an edit.
class LabelWriter {
 public:
  explicit LabelWriter(Gallery& gallery);
  void write(FaceId face, const Label& label);
  void write_former(std::int64_t edit, FaceId face, const Label& label);

 private:
  Gallery& gallery_;
  Sql present_;
  Sql former_;
};

// Throws InputError if they differ.
void check_embedding_length(const Gallery& gallery, Index length, Index expected);

// A row for each face. That of a face with no embedding is zero.
Matrix embeddings_of(const Gallery& gallery, std::span<const FaceId> faces);

}  // namespace facespan
