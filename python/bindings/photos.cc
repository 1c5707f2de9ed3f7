#include "photos.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/media/image_file.h"
#include "facespan/media/photo_files.h"
#include "facespan/report/face_json.h"
#include "facespan/report/video_json.h"

namespace facespan::python {

Image image_of(const Photo& photo) {
  if (const Path* path = std::get_if<Path>(&photo)) return read_image(*path);
  const auto& pixels = std::get<Pixels>(photo);
  if (pixels.size() == 0 || (pixels.shape(2) != 1 && pixels.shape(2) != 3) ||
      std::cmp_greater(pixels.shape(0) * pixels.shape(1), kMaxPhotoPixels)) {
    throw InputError("an image has 1 to {} pixels, grey or RGB, not {}x{} in {} channels",
                     kMaxPhotoPixels, pixels.shape(1), pixels.shape(0), pixels.shape(2));
  }
  return {static_cast<int>(pixels.shape(0)), static_cast<int>(pixels.shape(1)),
          CV_8UC(static_cast<int>(pixels.shape(2))), const_cast<std::uint8_t*>(pixels.data())};
}

Path name_of(const Photo& photo, Index position) {
  const Path* path = std::get_if<Path>(&photo);
  return path != nullptr ? *path : Path(fmt::format("image {}", position));
}

Json describe_photos(std::span<const Photo> inputs, const std::string& task,
                     const Describe& describe, const std::function<Json(const Path&)>& watch) {
  Json documents = Json::array();
  const auto add = [&](Json document, Index input) {
    document["input"] = input;
    if (std::holds_alternative<Pixels>(inputs[input])) document["path"] = nullptr;
    documents.push_back(std::move(document));
  };

  std::vector<std::pair<Photo, Index>> photos;
  for (Index input = 0; input < std::ssize(inputs); ++input) {
    const Path* path = std::get_if<Path>(&inputs[input]);
    if (path == nullptr) {
      photos.emplace_back(inputs[input], input);
      continue;
    }
    const PhotoListing listing =
        list_photos({path, 1}, watch ? Media::kPhotosAndVideos : Media::kPhotos);
    for (const PhotoFile& file : listing.photos) photos.emplace_back(file.path, input);
    for (const Skipped& folder : listing.skipped) add(photo_json(folder), input);
  }
  if (photos.empty() && !inputs.empty())
    throw InputError("there are no photos in {}", name_of(inputs.front(), 0));

  Progress progress(task, std::ssize(photos));
  parallel_stream(
      std::ssize(photos),
      [&](Index i) {
        const Path name = name_of(photos[i].first, photos[i].second);
        try {
          if (watch && is_video(name)) return watch(name);
          return describe(name, image_of(photos[i].first));
        } catch (const PhotoError& error) {
          return photo_json(Skipped{name, error.cause()});
        }
      },
      [&](Index i, Json document) {
        add(std::move(document), photos[i].second);
        progress.advance();
      });
  return documents;
}

Json describe_video(const Path& path, const Detector& detector, const FollowOptions& options,
                    const std::function<Json(const Track&)>& fields_of) {
  VideoReader video(path);
  Json appearances = Json::array();
  const Followed followed = follow_faces(video, detector, options, [&](const Track& track) {
    appearances.push_back(appearance_json(track, fields_of(track)));
  });
  return video_json(path, followed, appearances);
}

}  // namespace facespan::python
