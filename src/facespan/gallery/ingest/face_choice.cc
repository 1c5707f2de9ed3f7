#include "facespan/gallery/ingest/face_choice.h"

namespace facespan {
namespace {

struct CrowdedPhoto {
  explicit CrowdedPhoto(const AnalysedFile& photo) {
    std::vector<Face> found(photo.faces.size());
    std::vector<Vector> rows(photo.faces.size());
    std::ranges::transform(photo.faces, found.begin(), &NewFace::face);
    std::ranges::transform(photo.faces, rows.begin(), &NewFace::embedding);
    embeddings = stacked(rows);
    main_face = facespan::main_face(found, photo.content.size);
  }

  Matrix embeddings;
  Index main_face = 0;
};

// The face that agrees with one in the most other photos, with those that it agrees with. Of two
// people who are always together, it is the one who is the main face more often.
Matrix recurring_faces(std::span<const CrowdedPhoto> photos, const MatchRule& rule) {
  constexpr std::size_t kMostPhotos = 40;  // All are compared with all.
  photos = photos.first(std::min(photos.size(), kMostPhotos));
  Matrix best;
  std::pair<Index, Index> best_votes{1, std::ssize(photos)};  // Beaten by any face seen twice.
  for (const CrowdedPhoto& photo : photos) {
    for (const auto face : photo.embeddings.rowwise()) {
      Matrix agreeing(photos.size(), face.size());
      Index count = 0;
      Index times_main = 0;
      for (const CrowdedPhoto& other : photos) {
        Index nearest = 0;
        (other.embeddings * face.transpose()).maxCoeff(&nearest);
        if (!rule.matches(face, other.embeddings.row(nearest))) continue;
        agreeing.row(count++) = other.embeddings.row(nearest);
        times_main += nearest == other.main_face ? 1 : 0;
      }
      if (std::pair(count, times_main) > best_votes) {
        best_votes = {count, times_main};
        best = agreeing.topRows(count);
      }
    }
  }
  return best;
}

}  // namespace

std::vector<FaceChoice> choose_faces(std::span<const AnalysedFile> photos, MatrixView sole_faces,
                                     const MatchRule& rule) {
  const std::vector<CrowdedPhoto> crowded(photos.begin(), photos.end());
  const Matrix known = sole_faces.rows() > 0 ? Matrix(sole_faces) : recurring_faces(crowded, rule);
  std::vector<FaceChoice> choices;
  for (const CrowdedPhoto& photo : crowded) {
    FaceChoice choice{.face = photo.main_face};
    if (known.rows() > 0) {
      const Matrix similarities = photo.embeddings * known.transpose();
      Index nearest = 0;
      similarities.rowwise().mean().maxCoeff(&nearest);
      Index likest = 0;
      similarities.row(nearest).maxCoeff(&likest);
      if (rule.matches(photo.embeddings.row(nearest), known.row(likest))) choice = {nearest, true};
    }
    choices.push_back(choice);
  }
  return choices;
}

}  // namespace facespan
