#include "facespan/gallery/store/twins.h"

#include <map>

#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

// Of two boxes' overlap, and of two embeddings' similarity.
constexpr float kSamePlace = 0.8F;
constexpr float kExactPlace = 0.9F;
constexpr float kLikelySame = 0.9F;
constexpr float kPossiblySame = 0.6F;

// With no face to go by, it must be of the same press of the shutter.
std::optional<MediaId> faceless_twin(const Gallery& gallery, const Content& photo,
                                     const std::string& condition) {
  for (Sql row(gallery,
               "SELECT id, hash FROM media WHERE shot = ? AND shot != '' AND face_count = 0 AND "
               "width = ? AND height = ? AND " +
                   condition,
               photo.capture, photo.size.width, photo.size.height);
       row.step();) {
    if (nearly_equal_hashes(row.text(1), photo.hash).value_or(false)) return row.integer(0);
  }
  return std::nullopt;
}

}  // namespace

std::optional<MediaId> find_twin(const Gallery& gallery, const Content& photo,
                                 std::span<const NewFace> faces, Certainty certainty) {
  const bool has_key = !photo.coded_key.empty();
  if (photo.seconds || (has_key && photo.fingerprint != photo.coded_key)) return std::nullopt;
  const std::string lacks_ours = has_key ? "coded_key IS NULL" : "coded_key = fingerprint";
  if (faces.empty()) return faceless_twin(gallery, photo, lacks_ours);
  const auto places_in = [&](const char* table, const std::string& vector) {
    return fmt::format(
        "SELECT media, x, y, place.width, place.height, hash, face_count, {} FROM {} AS place "
        "CROSS JOIN media "
        "ON media.id = media WHERE x BETWEEN ?1 - ?3 AND ?1 + ?3 AND y BETWEEN ?2 - ?3 AND ?2 + ?3 "
        "AND media.width = ?4 AND media.height = ?5 AND seconds IS NULL AND {}",
        vector, table, lacks_ours);
  };
  const std::string query =
      places_in("faces", "(SELECT vector FROM " + kEmbeddings + " WHERE face = place.id)") +
      " UNION ALL " + places_in("erased", "NULL");

  const bool is_lenient = certainty == Certainty::kPossible;
  const float least_similarity = is_lenient ? kPossiblySame : kLikelySame;
  std::map<MediaId, float> evidence;
  for (const NewFace& one : faces) {
    const Box& box = one.face.box;
    for (Sql row(gallery, query, box.x, box.y, box.width / 4, photo.size.width, photo.size.height);
         row.step();) {
      const float shared = overlap(row.box(1), box);
      const std::optional<bool> same_hash = nearly_equal_hashes(row.text(5), photo.hash);
      if (shared < kSamePlace || !same_hash.value_or(true)) continue;
      const auto embedding = row.floats(7);
      const bool is_same = embedding.size() > 0 && embedding.size() == one.embedding.size()
                               ? embedding.dot(one.embedding) >= least_similarity
                               : is_lenient || same_hash.has_value() ||
                                     (shared >= kExactPlace && row.integer(6) == photo.face_count);
      if (is_same) evidence[row.integer(0)] += shared;
    }
  }
  if (evidence.empty()) return std::nullopt;
  return std::ranges::max_element(evidence, {}, [](const auto& one) { return one.second; })->first;
}

}  // namespace facespan
