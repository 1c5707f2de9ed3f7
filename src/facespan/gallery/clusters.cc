#include "facespan/gallery/clusters.h"

#include "facespan/gallery/linkage.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

const std::string kFree = "name_key IS NULL AND state = 0 AND NOT pinned";

}  // namespace

void cluster(Gallery& gallery, const Calibration& calibration, const ClusterOptions& options) {
  validate_false_match_rate(options.false_match_rate);
  std::vector<FaceId> ids;
  std::vector<LinkageFace> faces;
  Matrix embeddings;
  {
    const Snapshot snapshot(gallery);
    // A video may show one person many times, so each of its faces counts as a photo of its own.
    for (Sql query(gallery, "SELECT id, quality, iif(time IS NULL, media, -id) FROM faces WHERE " +
                                kFree + " ORDER BY id");
         query.executeStep();) {
      ids.push_back(query.integer(0));
      faces.push_back({query.real(1), query.integer(2)});
    }
    embeddings = embeddings_of(gallery, ids);
  }
  if (embeddings.cols() == 0) embeddings.setZero(std::ssize(ids), 1);
  const std::vector<int> firsts = link_faces(
      std::move(embeddings), faces, MatchRule::for_pairs(calibration, options.false_match_rate));
  transact(gallery, [&] {
    Sql store(gallery,
              "UPDATE faces SET cluster = ?1 WHERE id = ?2 AND cluster != ?1 AND " + kFree);
    int changed = 0;
    for (std::size_t i = 0; i < ids.size(); ++i)
      changed += store.with(ids[firsts[i]], ids[i]).exec();
    if (changed == 0) return;
    Sql(gallery, "UPDATE former_labels SET cluster = ? WHERE cluster > 0 AND NOT pinned",
        kRegrouped)
        .exec();
  });
}

std::vector<Cluster> clusters(const Gallery& gallery, FaceState state) {
  std::vector<Cluster> found;
  // With max(), SQLite takes the id from the row that has the maximum.
  for (Sql query(gallery,
                 "SELECT cluster, count(*), id, max(quality) FROM faces WHERE name_key IS NULL AND "
                 "cluster != 0 AND state = ? GROUP BY cluster ORDER BY 2 DESC, 4 DESC, 1",
                 state);
       query.executeStep();) {
    found.push_back({query.integer(0), query.integer(1), query.integer(2)});
  }
  return found;
}

std::vector<FaceId> faces_of_cluster(const Gallery& gallery, ClusterId cluster, FaceState state) {
  std::vector<FaceId> faces =
      Sql(gallery,
          "SELECT id FROM faces WHERE name_key IS NULL AND cluster = ? AND state = ? "
          "ORDER BY quality DESC, id",
          cluster, state)
          .all();
  if (cluster == 0 || faces.empty()) {
    throw InputError("there is no cluster {}; it may have been named or regrouped", cluster);
  }
  return faces;
}

bool has_unclustered_faces(const Gallery& gallery) {
  return Sql(gallery, "SELECT 1 FROM faces WHERE cluster = 0 AND " + kFree).first().has_value();
}

}  // namespace facespan
