#include "facespan/gallery/store/clusters.h"

#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {
namespace {

const std::string kFree = "name_key IS NULL AND state = 0 AND NOT pinned";

}  // namespace

std::vector<Cluster> clusters(const Gallery& gallery, FaceState state) {
  // With max(), SQLite takes the id from the row that has the maximum.
  return Sql(gallery,
             "SELECT cluster, count(*), id, max(quality) FROM faces WHERE name_key IS NULL AND "
             "cluster != 0 AND state = ? GROUP BY cluster ORDER BY 2 DESC, 4 DESC, 1",
             state)
      .rows([](const Sql& row) { return Cluster{row.integer(0), row.integer(1), row.integer(2)}; });
}

std::vector<FaceId> members_of(const Gallery& gallery, ClusterId cluster, FaceState state) {
  return Sql(gallery,
             "SELECT id FROM faces WHERE name_key IS NULL AND cluster = ? AND state = ? ORDER BY "
             "quality DESC, id",
             cluster, state)
      .all();
}

std::vector<FaceId> faces_of_cluster(const Gallery& gallery, ClusterId cluster, FaceState state) {
  std::vector<FaceId> faces = members_of(gallery, cluster, state);
  if (cluster == 0 || faces.empty()) {
    throw InputError("there is no cluster {}; it may have been named or regrouped", cluster);
  }
  return faces;
}

bool has_unclustered_faces(const Gallery& gallery) {
  return Sql(gallery, "SELECT 1 FROM faces WHERE cluster = 0 AND " + kFree).step();
}

std::vector<FreeFace> free_faces(const Gallery& gallery) {
  return Sql(gallery,
             "SELECT id, quality, iif(time IS NULL, media, -id), cluster FROM faces NOT INDEXED "
             "WHERE " +
                 kFree + " ORDER BY id")
      .rows([](const Sql& row) {
        return FreeFace{row.integer(0), row.real(1), row.integer(2), row.integer(3)};
      });
}

FaceId last_face_clustered_anew(const Gallery& gallery, const std::string& settings) {
  return Sql(gallery, "SELECT last_face FROM clustering WHERE settings = ?", settings)
      .first()
      .value_or(0);
}

void record_clustering(Gallery& gallery, const std::string& settings, FaceId last_face) {
  if (last_face_clustered_anew(gallery, settings) == last_face) return;
  Sql(gallery, "DELETE FROM clustering").run();
  Sql(gallery, "INSERT INTO clustering VALUES (?, ?)", settings, last_face).run();
}

void store_clusters(Gallery& gallery, std::span<const std::pair<FaceId, ClusterId>> members) {
  const std::string change =
      "UPDATE faces SET cluster = ?1 WHERE id = ?2 AND cluster != ?1 AND " + kFree;
  int changed = 0;
  for (const auto& [face, cluster] : members) changed += Sql(gallery, change, cluster, face).run();
  if (changed == 0) return;
  Sql(gallery, "UPDATE former_labels SET cluster = ? WHERE cluster > 0 AND NOT pinned", kRegrouped)
      .run();
}

ClusterId unused_cluster_number(Gallery& gallery) {
  return Sql(gallery, "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'faces' RETURNING seq")
      .first()
      .value_or(0);
}

}  // namespace facespan
