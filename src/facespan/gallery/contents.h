#pragma once

#include "facespan/face/track/follow.h"
#include "facespan/face/track/track.h"
#include "facespan/gallery/gallery.h"
#include "facespan/media/perceptual_hash.h"

namespace facespan {

// What is read from a file for a gallery to keep.

// Enough to tell, without reading a file, that it has not changed.
struct FileStamp {
  Path path;  // As stored_path() gives it.
  std::int64_t bytes = 0;
  std::int64_t modified = 0;  // In nanoseconds since 1970.

  // Throws PhotoError unless it is an ordinary file.
  static FileStamp of(const Path& path);
  bool operator==(const FileStamp&) const = default;
};

// Absolute, with the links among its folders resolved, so that a file has one path however it is
// reached.
Path stored_path(const Path& path);

// A file or folder, as the gallery has the paths below it.
Path root_of(const Path& input);

// Whether the file is missing from a folder that still holds something, and so is not unplugged.
bool is_deleted(const Path& file);

// Of a face's small picture: so fine that an encoder makes nearly the same of it as of the photo.
constexpr int kPictureQuality = 90;

struct NewFace {
  // Of how a face is measured, pictured and embedded. One of an earlier version is stale. Before 1,
  // the picture of a face at the photo's edge was slid inward.
  static constexpr int kVersion = 1;

  Face face;
  Vector embedding;
  std::string picture;           // A JPEG file of face_picture().
  std::optional<TimeSpan> span;  // In a video.
  double time = 0;               // Of the frame in which `face` lies.
  int version = kVersion;

  static NewFace of(const Image& photo, const Face& face, VectorView embedding);
  static NewFace of(const Track& track);
  static NewFace of(const Gallery& gallery, const StoredFace& stored);

  // For a face whose photo was never seen. Its picture is plain grey.
  static NewFace unseen(const Face& face, VectorView embedding);
};

// A photo or video, whatever file holds it.
struct Content {
  // Of how a file's tags and hashes are read. A photo or video of an earlier version is stale.
  static constexpr int kVersion = 1;

  // Either tells a photo, so that editing its tags does not make it another. The first is a hash of
  // its pixels, or the same as the second if they were not all decoded. That is as in Tags.
  std::string fingerprint;
  std::string coded_key;

  cv::Size size;
  std::optional<double> seconds;  // Of a video.
  int face_count = 0;

  // Of a photo, or of a video's middle frame. Only the hash is stored.
  Thumbnail thumbnail;
  std::string hash;  // The bytes of a PerceptualHash.

  Date taken;  // These two as in Tags.
  std::string capture;

  int version = 0;  // Zero if no file was read.

  static Content of(const ReducedPhoto& photo, std::span<const NewFace> faces);
  static Content of(const VideoReader& video, std::string sha256, const Followed& followed,
                    std::span<const NewFace> faces);
};

std::string fingerprint_of(const Image& photo);  // The hash of its pixels.

// Every face of the photo.
std::vector<NewFace> read_faces(const ReducedPhoto& photo, const FaceAnalyser& analyser);

// Whether the file has the size and time that the gallery stored.
bool is_unchanged(const Gallery& gallery, const Path& path);

// The first of `paths` that holds what the gallery stored from it. Throws PhotoError if none does.
Path current_file(const Gallery& gallery, std::span<const Path> paths);

// The photo, or the video's frame, in which the face lies. Throws PhotoError.
Image image_with(const StoredFace& face, const Path& file);

// What a gallery still has of a face without its photo.
struct FacePicture {
  Image image;
  Face face;  // In the pixels of `image`.

  // Nothing for a face that was enrolled from its embedding alone.
  static std::optional<FacePicture> of(const Gallery& gallery, const StoredFace& stored);
};

}  // namespace facespan
