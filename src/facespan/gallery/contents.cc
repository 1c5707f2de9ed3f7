#include "facespan/gallery/contents.h"

#include <sys/stat.h>

#include <cstring>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/pictures.h"
#include "facespan/gallery/store/staleness.h"
#include "facespan/media/drawing.h"
#include "facespan/media/small_jpeg.h"

namespace facespan {
namespace {

std::string jpeg_of(const Image& picture) { return small_jpeg(picture, kPictureQuality); }

float largest_of(std::span<const NewFace> faces) {
  float largest = 0;
  for (const NewFace& one : faces) largest = std::max(largest, size_of(one.face));
  return largest;
}

}  // namespace

FileStamp FileStamp::of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw PhotoError(path, std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw PhotoError(path, "it is not a file");
  return {stored_path(path), status.st_size,
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Path stored_path(const Path& path) {
  const Path folder = std::filesystem::absolute(path).parent_path();
  std::error_code unreachable;
  const Path resolved = std::filesystem::weakly_canonical(folder, unreachable);
  return (unreachable ? folder.lexically_normal() : resolved) / path.filename();
}

Path root_of(const Path& input) {
  namespace fs = std::filesystem;
  const Path root =
      fs::is_regular_file(input) ? stored_path(input) : fs::weakly_canonical(fs::absolute(input));
  return root.has_filename() ? root : root.parent_path();
}

bool is_deleted(const Path& file) {
  std::error_code error;
  return std::filesystem::symlink_status(file, error).type() ==
             std::filesystem::file_type::not_found &&
         !std::filesystem::is_empty(file.parent_path(), error) && !error;
}

std::string fingerprint_of(const Image& photo) {
  const Image pixels = photo.isContinuous() ? photo : photo.clone();
  return fmt::format("{}-{}", photo.cols,
                     sha256({pixels.ptr<char>(), pixels.total() * pixels.elemSize()}));
}

Content Content::of(const ReducedPhoto& photo, std::span<const NewFace> faces) {
  const Tags& tags = photo.image.tags;
  const Thumbnail thumbnail{photo.size, Thumbnail::of(photo.image).gray};
  const std::string key = tags.coded_key ? tags.coded_key() : "";
  return {.fingerprint = photo.reduction > 1 ? key : fingerprint_of(photo.image),
          .coded_key = key,
          .size = photo.size,
          .face_count = static_cast<int>(faces.size()),
          .thumbnail = thumbnail,
          .hash = PerceptualHash(thumbnail, largest_of(faces)).bytes(),
          .taken = tags.taken,
          .capture = tags.capture,
          .version = kVersion};
}

Content Content::of(const VideoReader& video, std::string sha256, const Followed& followed,
                    std::span<const NewFace> faces) {
  const Tags tags = video.tags();
  Content content{.fingerprint = std::move(sha256),
                  .size = followed.size,
                  .seconds = followed.seconds,
                  .face_count = static_cast<int>(faces.size()),
                  .taken = tags.taken,
                  .capture = tags.capture,
                  .version = kVersion};
  if (faces.empty() || !followed.flaw.empty()) return content;
  content.thumbnail = Thumbnail::of(VideoReader::frame_at(video.path(), followed.seconds / 2));
  const PerceptualHash hash(content.thumbnail, largest_of(faces));
  if (hash.agrees(content.thumbnail, {})) content.hash = hash.bytes();  // Not if it is blank.
  return content;
}

NewFace NewFace::of(const Image& photo, const Face& face, VectorView embedding) {
  return {face, embedding, jpeg_of(face_picture(photo, face.box))};
}

NewFace NewFace::of(const Track& track) {
  const Track::KeyFrame& best = track.key_frames.front();
  return {best.face, track.embedding(), jpeg_of(best.picture), track.span(), best.time};
}

NewFace NewFace::of(const Gallery& gallery, const StoredFace& stored) {
  const Matrix embedding = embeddings_of(gallery, std::span(&stored, 1));
  return {stored.face,
          embedding.size() > 0 ? Vector(embedding.row(0)) : Vector(),
          gallery.picture_of(stored.id),
          stored.span,
          stored.time,
          version_of_face(gallery, stored.id)};
}

NewFace NewFace::unseen(const Face& face, VectorView embedding) {
  return {face, embedding, jpeg_of(Image(kPictureSide, kPictureSide, CV_8UC3, kGray))};
}

std::vector<NewFace> read_faces(const ReducedPhoto& photo, const FaceAnalyser& analyser) {
  const std::vector<FaceView> views = analyser.detector().find_in_reduced(photo);
  std::vector<NewFace> faces(views.size());
  parallel_for(std::ssize(views), [&](Index i) {
    const auto& [face, image, seen] = views[i];
    faces[i] = {face, analyser.encoder().embed(image, seen),
                jpeg_of(face_picture(image, seen.box))};
  });
  return faces;
}

bool is_unchanged(const Gallery& gallery, const Path& path) try {
  const FileStamp now = FileStamp::of(path);
  const std::optional<StoredFile> stored = stored_file(gallery, path);
  return stored && stored->stamp == FileStamp{path, now.bytes, now.modified};
} catch (const PhotoError&) {
  return false;
}

Path current_file(const Gallery& gallery, std::span<const Path> paths) {
  PhotoError failure("a photo", "its file was deleted or replaced");
  for (const Path& path : paths) {
    try {
      const FileStamp now = FileStamp::of(path);
      const std::optional<StoredFile> stored = stored_file(gallery, path);
      if (stored && stored->stamp.bytes == now.bytes &&
          (stored->stamp.modified == now.modified || stored->sha256 == sha256_of_file(path))) {
        return path;
      }
      failure = PhotoError(path, "it has changed; scan it again");
    } catch (const PhotoError& error) {
      failure = error;
    }
  }
  throw PhotoError(failure);
}

Image image_with(const StoredFace& face, const Path& file) {
  return face.span ? VideoReader::frame_at(file, face.time) : read_image(file);
}

std::optional<FacePicture> FacePicture::of(const Gallery& gallery, const StoredFace& stored) {
  const Image image = decode_image(gallery.picture_of(stored.id));
  if (is_plain(image)) return std::nullopt;
  return FacePicture{image, face_in_picture(stored.face, picture_square_of(gallery, stored))};
}

}  // namespace facespan
