#include "facespan/gallery/search/clustering.h"

#include "facespan/core/hash.h"
#include "facespan/gallery/search/linkage.h"
#include "facespan/gallery/search/neighbours.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

// -1 if it is not among them.
int row_of(std::span<const FreeFace> faces, FaceId id) {
  const auto place = std::ranges::lower_bound(faces, id, {}, &FreeFace::id);
  return place != faces.end() && place->id == id ? static_cast<int>(place - faces.begin()) : -1;
}

// In one pass over the file. A face with no embedding has zeros.
Matrix embeddings_of_free(const Gallery& gallery, std::span<const FreeFace> faces) {
  Matrix embeddings = Matrix::Zero(std::ssize(faces), 1);
  bool is_first = true;
  for_each_embedding(gallery, 0, [&](FaceId face, VectorView embedding) {
    if (std::exchange(is_first, false)) {
      embeddings = large_matrix(std::ssize(faces), embedding.size());
      embeddings.setZero();
    }
    if (const int row = row_of(faces, face); row >= 0) embeddings.row(row) = embedding;
  });
  return embeddings;
}

// Gives the faces their earlier groups, if they are many and most of them are as they were when
// all were last grouped. A cluster that has lost its first face is grouped anew.
bool keep_groups(std::span<const FreeFace> stored, FaceId last_grouped,
                 std::vector<LinkageFace>& faces) {
  if (std::ssize(stored) <= kMostExactPoints) return false;
  std::vector<int> firsts(stored.size(), -1);
  std::size_t changed = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const int first = row_of(stored, stored[i].cluster);
    if (first >= 0 && stored[first].cluster == stored[i].cluster) firsts[i] = first;
    if (firsts[i] < 0 || stored[i].id > last_grouped) ++changed;
  }
  if (10 * changed > stored.size()) return false;
  for (std::size_t i = 0; i < stored.size(); ++i) faces[i].first = firsts[i];
  return true;
}

}  // namespace

void cluster(Gallery& gallery, const Calibration& calibration, double rate) {
  const std::string settings = sha256(fmt::format("{} {}", rate, calibration.encoded()));
  std::vector<FreeFace> stored;
  Matrix embeddings;
  FaceId last_grouped = 0;
  {
    const Snapshot snapshot(gallery);
    stored = free_faces(gallery);
    embeddings = embeddings_of_free(gallery, stored);
    last_grouped = last_face_clustered_anew(gallery, settings);
  }
  std::vector<LinkageFace> faces;
  faces.reserve(stored.size());
  for (const FreeFace& face : stored) faces.push_back({face.quality, face.photo});
  const bool is_update = keep_groups(stored, last_grouped, faces);
  const std::vector<int> firsts =
      link_faces(std::move(embeddings), faces, MatchRule::for_pairs(calibration, rate));

  std::vector<std::pair<FaceId, ClusterId>> members;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const ClusterId cluster = stored[firsts[i]].id;
    if (cluster != stored[i].cluster) members.emplace_back(stored[i].id, cluster);
  }
  transact(gallery, [&] {
    store_clusters(gallery, members);
    if (!is_update && !stored.empty()) record_clustering(gallery, settings, stored.back().id);
  });
}

}  // namespace facespan
