#pragma once

// The groups of unnamed faces.

#include "facespan/gallery/results.h"

namespace facespan {

// As last stored, the largest first. A face that is like no other is a cluster by itself.
std::vector<Cluster> clusters(const Gallery& gallery, FaceState state = FaceState::kShown);

// Its faces in that state, the clearest first.
std::vector<FaceId> members_of(const Gallery& gallery, ClusterId cluster, FaceState state);

// The same, but it throws InputError if there are none.
std::vector<FaceId> faces_of_cluster(const Gallery& gallery, ClusterId cluster,
                                     FaceState state = FaceState::kShown);

// Whether some unnamed face has come since the last clustering.
bool has_unclustered_faces(const Gallery& gallery);

// An unnamed face that is not hidden, and in no cluster that a user made.
struct FreeFace {
  FaceId id = 0;
  float quality = 0;
  // A video may show one person many times, so its faces each have their own.
  std::int64_t photo = 0;
  ClusterId cluster = 0;
};
std::vector<FreeFace> free_faces(const Gallery& gallery);  // In the order of their ids.

// The newest face when all were last clustered from nothing; zero if that was with other settings.
FaceId last_face_clustered_anew(const Gallery& gallery, const std::string& settings);
void record_clustering(Gallery& gallery, const std::string& settings, FaceId last_face);

// Each face's cluster, if the face is still free.
void store_clusters(Gallery& gallery, std::span<const std::pair<FaceId, ClusterId>> members);

// Other clusters are numbered after one of their faces, so this takes a number that none gets.
ClusterId unused_cluster_number(Gallery& gallery);

}  // namespace facespan
