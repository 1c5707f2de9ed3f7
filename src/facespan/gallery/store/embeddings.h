#pragma once

// The faces' embeddings by the encoder in use.

#include <functional>

#include "facespan/gallery/gallery.h"
#include "facespan/media/dates.h"

namespace facespan {

// A row for each face. That of a face with no embedding is zero.
Matrix embeddings_of(const Gallery& gallery, std::span<const FaceId> faces);
Matrix embeddings_of(const Gallery& gallery, std::span<const StoredFace> faces);

// Whether a face of the person's is not too poor to compare, and has an embedding.
bool can_be_compared(const Gallery& gallery, const std::string& name);

// These read embeddings as a stream, and so take little memory however many there are. They throw
// InputError for one whose length is not `length`, or else not that of the first.

void for_each_embedding(const Gallery& gallery, Index length,
                        const std::function<void(FaceId, VectorView)>& take);

// In the photos that have a file.
void for_each_embedding_in_photos(const Gallery& gallery, Index length,
                                  const std::function<void(MediaId, VectorView)>& take);

// Of the faces that have a file and are neither hidden nor too poor, a few hundred at a time.
struct UnnamedFaces {
  std::vector<FaceId> ids;
  std::vector<Label> labels;
  std::vector<When> taken;  // Only if somebody has a date of birth.
  Matrix embeddings;
};
void for_each_unnamed_batch(const Gallery& gallery, Index length,
                            const std::function<void(const UnnamedFaces&)>& take);

// Those of `faces` that have no name and are not too poor, also if they are hidden or have no file.
UnnamedFaces unnamed_among(const Gallery& gallery, std::span<const FaceId> faces, Index length);

// These two are for the person with the name_key() `only`, or else for everyone.

// Of those that are not too poor, in the order of their ids.
struct NamedEmbedding {
  FaceId id = 0;
  std::string key;
  std::string name;
  When taken;  // Only if the person has a date of birth.
  Eigen::Map<const Vector> embedding;
};
void for_each_named_embedding(const Gallery& gallery, const std::optional<std::string>& only,
                              const std::function<void(const NamedEmbedding&)>& take);

// Each named face with each other face that is seen at once, by the keys of their names.
void for_each_bystander(
    const Gallery& gallery, const std::optional<std::string>& only,
    const std::function<void(const std::string& own, const std::optional<std::string>& other,
                             FaceId other_face)>& take);

}  // namespace facespan
