#include "facespan/gallery/ingest/analysis.h"

#include "facespan/core/hash.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/twins.h"

namespace facespan {

AnalysedFile analyse_pixels(const ReducedPhoto& photo, const FaceAnalyser& analyser) {
  const std::vector<NewFace> faces = read_faces(photo, analyser);
  return {.content = Content::of(photo, faces), .faces = faces, .flaw = photo.image.tags.flaw()};
}

std::string file_hash(const Path& path) {
  check_photo_file(path);
  try {
    return sha256_of_file(path);
  } catch (const InputError& error) {
    throw PhotoError(path, error.what());
  }
}

AnalysedFile analyse_photo(const FileStamp& file, const FaceAnalyser& analyser) {
  std::string sha256 = file_hash(file.path);
  const auto half_will_do = [&](int side) {
    return analyser.detector().searches_at_half_size(side);
  };
  AnalysedFile analysed = analyse_pixels(read_reduced(file.path, half_will_do), analyser);
  analysed.file = file;
  analysed.sha256 = std::move(sha256);
  return analysed;
}

AnalysedFile analyse_photo_or_video(const FileStamp& file, const FaceAnalyser& analyser,
                                    const Calibration& calibration) {
  if (!is_video(file.path)) return analyse_photo(file, analyser);
  AnalysedFile analysed{file, file_hash(file.path)};
  VideoReader video(file.path);
  const Followed followed = follow_faces(
      video, analyser.detector(), {.recognition = Recognition(analyser.encoder(), calibration)},
      [&](const Track& track) { analysed.faces.push_back(NewFace::of(track)); });
  analysed.content = Content::of(video, analysed.sha256, followed, analysed.faces);
  analysed.flaw = followed.flaw;
  return analysed;
}

// If the gallery may have the photo under the hash of its pixels, these are decoded to make sure.
MediaId store_content(Gallery& gallery, const AnalysedFile& analysed) {
  Content content = analysed.content;
  const std::array<FileHash, 1> file{{{analysed.file.bytes, analysed.sha256}}};
  const std::optional<MediaId> known = find_media(gallery, content, file);
  if (known || content.fingerprint != content.coded_key)
    return store_media(gallery, content, known);

  const std::optional<MediaId> before = gallery.media_at(analysed.file.path);
  if ((before && stored_content(gallery, *before).coded_key.empty()) ||
      find_twin(gallery, content, analysed.faces, Certainty::kPossible)) {
    try {
      const TaggedImage photo = read_tagged_image(analysed.file.path);
      if (photo.tags.coded_key && photo.tags.coded_key() == content.coded_key)
        content.fingerprint = fingerprint_of(photo);
    } catch (const PhotoError&) {
      return store_media(gallery, content, std::nullopt);  // It has gone since it was read.
    }
  }
  return store_media(gallery, content, find_media(gallery, content));
}

}  // namespace facespan
