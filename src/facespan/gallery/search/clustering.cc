#include "facespan/gallery/search/clustering.h"

#include "facespan/gallery/search/linkage.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

void cluster(Gallery& gallery, const Calibration& calibration, double rate) {
  std::vector<FaceId> ids;
  std::vector<LinkageFace> faces;
  Matrix embeddings;
  {
    const Snapshot snapshot(gallery);
    for (const auto& [id, quality, photo] : free_faces(gallery)) {
      ids.push_back(id);
      faces.push_back({quality, photo});
    }
    embeddings = embeddings_of(gallery, ids);
  }
  if (embeddings.cols() == 0) embeddings.setZero(std::ssize(ids), 1);
  const std::vector<int> firsts =
      link_faces(std::move(embeddings), faces, MatchRule::for_pairs(calibration, rate));
  std::vector<std::pair<FaceId, ClusterId>> members(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) members[i] = {ids[i], ids[firsts[i]]};
  transact(gallery, [&] { store_clusters(gallery, members); });
}

}  // namespace facespan
