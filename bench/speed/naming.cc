// facespan's side of the jobs that name faces, through the calls that `identify` makes.
//
//   naming FOLDER LEAST_SIZE

#include "facespan/face/calibrate.h"
#include "facespan/face/follow.h"
#include "facespan/gallery/enroll.h"
#include "facespan/gallery/identifier.h"
#include "facespan/media/photo_batch.h"
#include "facespan/media/photo_files.h"
#include "timing.h"

namespace facespan {
namespace {

Json entry(const NamedFace& face, const Box& box) {
  return Json::array({face.name, box.x, box.y, box.width, box.height, face.top[0].name});
}

Json name_photos(const Path& folder, const Identifier& identifier) {
  std::vector<Path> paths;
  for (const PhotoFile& file : list_photos({&folder, 1}).photos) paths.push_back(file.path);
  Json photos;
  for_each_photo(
      paths, "Identifying", [&](Index, const Image& photo) { return identifier.identify(photo); },
      [&](Index i, const std::vector<NamedFace>& faces) {
        photos[i] = Json::array();
        for (const NamedFace& face : faces) photos[i].push_back(entry(face, face.face.box));
      },
      [](const Skipped& skipped) { throw PhotoError(skipped.path, skipped.cause); });
  return photos;
}

Json name_frames(const Path& file, const FaceReader& reader, const Calibration& calibration,
                 const Identifier& identifier) {
  VideoReader video(file);
  AppearanceNamer namer(identifier);
  std::vector<NamedFace> names;
  Json frames;
  follow_faces(
      video, reader.detector(), {Recognition(reader.encoder(), calibration)},
      [&](const Track& track) { names.push_back(namer.name(track)); },
      [&](const FollowedFrame& followed) {
        Json& faces = frames.emplace_back(Json::array());
        for (const Track* track : followed.tracks) {
          faces.push_back(
              entry(names[track->number - 1], track->face_in(followed.frame.number).box));
        }
      });
  return frames;
}

void run(const Path& folder, int least_size) {
  const Calibration calibration = calibration_of(FaceReader());
  const FaceReader reader({.search = {.min_size = least_size}});
  Gallery gallery(kInMemory);
  enroll(gallery, list_labelled_photos(folder / "known").photos, reader, calibration);
  const Identifier identifier(gallery, reader, calibration, {.top = 1});

  const Path video = folder / "video.mkv";
  report(
      [&] {
        return std::filesystem::exists(video) ? name_frames(video, reader, calibration, identifier)
                                              : name_photos(folder / "photos", identifier);
      },
      std::identity());
}

}  // namespace
}  // namespace facespan

int main(int /*count*/, char** arguments) try {
  facespan::use_given_threads();
  facespan::run(arguments[1], std::stoi(arguments[2]));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
