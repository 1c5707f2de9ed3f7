#include "facespan/gallery/ingest/revisit.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/gallery/contents.h"

namespace facespan {
namespace {

// The faces of one photo or frame.
struct Visit {
  std::vector<StoredFace> faces;
  Path file;
  std::string failure;
  std::vector<Image> pictures;  // One for each face, if they stand in for the file.
  std::vector<std::function<void()>> results;
};

// Leaves it with the faces that have a picture.
void use_pictures(const Gallery& gallery, Visit& visit) {
  const bool has_file = !visit.faces.front().paths.empty();
  const std::vector<StoredFace> faces = std::exchange(visit.faces, {});
  for (const StoredFace& stored : faces) {
    if (const std::optional<FacePicture> picture = FacePicture::of(gallery, stored)) {
      visit.faces.emplace_back(stored).face = picture->face;
      visit.faces.back().paths.clear();
      visit.pictures.push_back(picture->image);
    }
  }
  if (!has_file && visit.faces.size() == faces.size()) visit.failure.clear();
}

std::vector<Visit> plan_visits(const Gallery& gallery, std::span<const FaceId> faces,
                               bool or_pictures) {
  std::vector<Visit> visits;
  for (StoredFace& face : gallery.faces(faces)) {
    if (visits.empty() || face.span || visits.back().faces.front().media != face.media) {
      Visit& visit = visits.emplace_back();
      try {
        visit.file = current_file(gallery, face.paths);
      } catch (const PhotoError& error) {
        visit.file = face.paths.empty() ? Path("a photo of " + face.label.name.value_or("someone"))
                                        : face.paths.back();
        visit.failure = error.cause();
      }
    }
    visits.back().faces.push_back(std::move(face));
  }
  for (Visit& visit : visits) {
    if (!visit.failure.empty() && (or_pictures || visit.faces.front().paths.empty()))
      use_pictures(gallery, visit);
  }
  return visits;
}

}  // namespace

std::vector<Skipped> revisit(const Gallery& gallery, std::span<const FaceId> faces,
                             const std::string& task, const FaceWork& work, bool or_pictures) {
  constexpr std::size_t kFacesAtOnce = 1024;
  std::vector<Skipped> skipped;
  Progress progress(task, std::ssize(faces));
  for (std::size_t first = 0; first < faces.size(); first += kFacesAtOnce) {
    const std::vector<Visit> visits = plan_visits(
        gallery, faces.subspan(first, std::min(kFacesAtOnce, faces.size() - first)), or_pictures);
    parallel_stream(
        std::ssize(visits),
        [&](Index i) {
          Visit visit = visits[i];
          try {
            for (std::size_t j = 0; j < visit.pictures.size(); ++j)
              visit.results.push_back(work(visit.faces[j], visit.pictures[j]));
            if (!visit.failure.empty() || !visit.pictures.empty()) return visit;
            const Image image = image_with(visit.faces.front(), visit.file);
            for (const StoredFace& face : visit.faces) visit.results.push_back(work(face, image));
          } catch (const PhotoError& error) {
            visit.failure = error.cause();
          }
          return visit;
        },
        [&](Index, const Visit& visit) {
          for (const auto& result : visit.results) result();
          if (!visit.failure.empty()) skipped.push_back({visit.file, visit.failure});
          progress.advance(std::ssize(visit.faces));
        });
  }
  return skipped;
}

}  // namespace facespan
