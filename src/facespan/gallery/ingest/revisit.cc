#include "facespan/gallery/ingest/revisit.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/gallery/contents.h"

namespace facespan {
namespace {

// The faces of one photo or frame.
struct Reading {
  std::vector<StoredFace> faces;
  Path file;
  std::string failure;
  std::vector<Image> pictures;  // One for each face, if they stand in for the file.
  std::vector<std::function<void()>> results;
};

// Leaves it with the faces that have a picture.
void use_pictures(const Gallery& gallery, Reading& reading) {
  const bool has_file = !reading.faces.front().paths.empty();
  const std::vector<StoredFace> faces = std::exchange(reading.faces, {});
  for (const StoredFace& stored : faces) {
    if (const std::optional<FacePicture> picture = FacePicture::of(gallery, stored)) {
      reading.faces.emplace_back(stored).face = picture->face;
      reading.faces.back().paths.clear();
      reading.pictures.push_back(picture->image);
    }
  }
  if (!has_file && reading.faces.size() == faces.size()) reading.failure.clear();
}

std::vector<Reading> plan_readings(const Gallery& gallery, std::span<const FaceId> faces,
                                   bool or_pictures) {
  std::vector<Reading> readings;
  for (StoredFace& face : gallery.faces(faces)) {
    if (readings.empty() || face.span || readings.back().faces.front().media != face.media) {
      Reading& reading = readings.emplace_back();
      try {
        reading.file = current_file(gallery, face.paths);
      } catch (const PhotoError& error) {
        reading.file = face.paths.empty()
                           ? Path("a photo of " + face.label.name.value_or("someone"))
                           : face.paths.back();
        reading.failure = error.cause();
      }
    }
    readings.back().faces.push_back(std::move(face));
  }
  for (Reading& reading : readings) {
    if (!reading.failure.empty() && (or_pictures || reading.faces.front().paths.empty()))
      use_pictures(gallery, reading);
  }
  return readings;
}

}  // namespace

std::vector<Skipped> revisit(const Gallery& gallery, std::span<const FaceId> faces,
                             const std::string& task, const FaceWork& work, bool or_pictures) {
  constexpr std::size_t kFacesAtOnce = 1024;
  std::vector<Skipped> skipped;
  Progress progress(task, std::ssize(faces));
  for (std::size_t first = 0; first < faces.size(); first += kFacesAtOnce) {
    const std::vector<Reading> readings = plan_readings(
        gallery, faces.subspan(first, std::min(kFacesAtOnce, faces.size() - first)), or_pictures);
    parallel_stream(
        std::ssize(readings),
        [&](Index i) {
          Reading reading = readings[i];
          try {
            for (std::size_t j = 0; j < reading.pictures.size(); ++j)
              reading.results.push_back(work(reading.faces[j], reading.pictures[j]));
            if (!reading.failure.empty() || !reading.pictures.empty()) return reading;
            const Image image = image_with(reading.faces.front(), reading.file);
            for (const StoredFace& face : reading.faces)
              reading.results.push_back(work(face, image));
          } catch (const PhotoError& error) {
            reading.failure = error.cause();
          }
          return reading;
        },
        [&](Index, const Reading& reading) {
          for (const auto& result : reading.results) result();
          if (!reading.failure.empty()) skipped.push_back({reading.file, reading.failure});
          progress.advance(std::ssize(reading.faces));
        });
  }
  return skipped;
}

}  // namespace facespan
