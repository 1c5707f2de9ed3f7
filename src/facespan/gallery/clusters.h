#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

struct ClusterOptions {
  // Two groups join if their faces are, on average, more alike than all but this share of
  // strangers.
  double false_match_rate = 0.003;
};

// Groups the unnamed faces by person, and stores the result. Hidden faces and the clusters that
// users made stay as they are. A cluster takes the id of its first face, so it keeps its number
// as it grows.
void cluster(Gallery& gallery, const Calibration& calibration, const ClusterOptions& options = {});

struct Cluster {
  ClusterId id = 0;
  std::int64_t faces = 0;
  FaceId clearest = 0;
};

// As last stored, the largest first. A face that is like no other is a cluster by itself.
std::vector<Cluster> clusters(const Gallery& gallery, FaceState state = FaceState::kShown);

// The clearest first. Throws InputError if it has none in that state.
std::vector<FaceId> faces_of_cluster(const Gallery& gallery, ClusterId cluster,
                                     FaceState state = FaceState::kShown);

// Whether some unnamed face has come since the last clustering.
bool has_unclustered_faces(const Gallery& gallery);

}  // namespace facespan
