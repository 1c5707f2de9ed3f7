#include "facespan/gallery/rescan.h"

#include "facespan/gallery/records.h"

namespace facespan {
namespace {

struct Place {
  Box box;
  std::optional<TimeSpan> span;

  bool holds(const NewFace& face) const {
    const bool at_once = !span || !face.span || (span->start <= face.time && face.time < span->end);
    return at_once && overlap(box, face.face.box) >= kSameFace;
  }
};

bool is_untouched(const Label& label) {
  return !label.name && label.refused.empty() && label.state == FaceState::kShown && !label.pinned;
}

std::vector<FaceId> every_face_in(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT id FROM faces WHERE media = ?", media).all();
}

}  // namespace

Index add_unseen_faces(Gallery& gallery, MediaId media, std::span<const NewFace> faces) {
  std::vector<Place> taken;
  for (Sql query(gallery,
                 "SELECT x, y, width, height, start, end FROM faces WHERE media = ?1 UNION ALL "
                 "SELECT x, y, width, height, start, end FROM erased WHERE media = ?1",
                 media);
       query.executeStep();) {
    taken.push_back({query.box(0)});
    if (!query.isColumnNull(4)) {
      taken.back().span = {query.getColumn(4).getDouble(), query.getColumn(5).getDouble()};
    }
  }
  Index added = 0;
  for (const NewFace& face : faces) {
    if (std::ranges::any_of(taken, [&](const Place& place) { return place.holds(face); })) continue;
    add_face(gallery, media, face);
    ++added;
  }
  return added;
}

void carry_erasures(Gallery& gallery, MediaId from, MediaId to) {
  const cv::Size before = gallery.media(from).size;
  const cv::Size after = gallery.media(to).size;
  if (std::abs(before.aspectRatio() / after.aspectRatio() - 1) > 0.01) return;
  Sql(gallery,
      "INSERT INTO erased SELECT ?1, x * ?2, y * ?2, width * ?2, height * ?2, start, end "
      "FROM erased WHERE media = ?3",
      to, 1.0 * after.width / before.width, from)
      .exec();
}

void carry_labels(Gallery& gallery, MediaId from, MediaId to, const MatchRule& rule) {
  const std::vector<FaceId> old_ids = every_face_in(gallery, from);
  const std::vector<FaceId> new_ids = every_face_in(gallery, to);
  const Matrix old_embeddings = embeddings_of(gallery, old_ids);
  const Matrix new_embeddings = embeddings_of(gallery, new_ids);
  if (old_embeddings.size() == 0 || new_embeddings.size() == 0) return;
  const Matrix similarities = old_embeddings * new_embeddings.transpose();
  const bool has_other_file = !gallery.media(from).paths.empty();

  std::vector<StoredFace> unclaimed = gallery.faces(new_ids);
  LabelWriter labels(gallery);
  for (Index row = 0; row < similarities.rows(); ++row) {
    const StoredFace old = gallery.face(old_ids[row]);
    if (is_untouched(old.label)) continue;
    // A video shows one person many times, so the face at the same time and place comes first.
    Vector fits = similarities.row(row);
    for (Index i = 0; i < fits.size(); ++i) {
      const StoredFace& face = unclaimed[i];
      const bool is_free = face.id != 0 && (is_untouched(face.label) || face.label == old.label);
      const bool is_there = Place{old.face.box, old.span}.holds(
          {.face = face.face, .span = face.span, .time = face.time});
      const bool is_same = is_free && rule.matches(old_embeddings.row(row), new_embeddings.row(i));
      fits(i) = is_same ? fits(i) + (is_there ? 1.0F : 0.0F) : -INFINITY;
    }
    Index best = 0;
    if (fits.maxCoeff(&best) == -INFINITY) continue;
    labels.write(std::exchange(unclaimed[best].id, 0), old.label);
    if (has_other_file) continue;
    Sql(gallery, "UPDATE OR REPLACE former_labels SET face = ? WHERE face = ?", new_ids[best],
        old_ids[row])
        .exec();
    Sql(gallery, "DELETE FROM faces WHERE id = ?", old_ids[row]).exec();
  }
}

}  // namespace facespan
