#include "facespan/gallery/ingest/backfill.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/migration.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

// Holds back changes, to commit them many at a time.
class Changes {
 public:
  explicit Changes(Gallery& gallery) : gallery_(gallery) {}

  void add(std::function<void()> change) {
    changes_.push_back(std::move(change));
    if (changes_.size() >= 512) commit();
  }

  void commit() {
    if (changes_.empty()) return;
    transact(gallery_, [&] {
      for (const auto& change : std::exchange(changes_, {})) change();
    });
  }

 private:
  Gallery& gallery_;
  std::vector<std::function<void()>> changes_;
};

std::function<void()> measuring(Gallery& gallery, const StoredFace& stored, const Image& image) {
  return [&gallery, id = stored.id, sharpness = measure_quality(image, stored.face).sharpness] {
    store_sharpness(gallery, id, sharpness);
  };
}

float largest_face_in(const Gallery& gallery, MediaId media) {
  float largest = 0;
  for (const auto places : {face_places, erased_places}) {
    for (const Place& place : places(gallery, media))
      largest = std::max({largest, place.box.width, place.box.height});
  }
  return largest;
}

// What the gallery has of a photo, so that no other thread need ask it.
struct OutdatedPhoto {
  MediaId id = 0;
  cv::Size size;
  std::vector<StoredFace> faces;
  float largest_face = 0;
};

std::vector<std::function<void()>> updates_of(Gallery& gallery, const OutdatedPhoto& stored,
                                              const TaggedImage& photo) {
  const MediaId id = stored.id;
  std::vector<std::function<void()>> changes{
      [&gallery, id, tags = photo.tags] { store_tags(gallery, id, tags); }};
  if (photo.size() != stored.size) {  // Its thumbnail was taken for it.
    changes.emplace_back([&gallery, id] { mark_unscanned(gallery, id); });
    return changes;
  }
  changes.emplace_back([&gallery, id, fingerprint = fingerprint_of(photo),
                        hash = PerceptualHash(Thumbnail::of(photo), stored.largest_face)] {
    store_hash(gallery, id, hash);
    renew_fingerprint(gallery, id, fingerprint);
  });
  for (const StoredFace& face : stored.faces) changes.push_back(measuring(gallery, face, photo));
  return changes;
}

void fill_in_video(Gallery& gallery, MediaId id, const Path& path, Changes& batch) {
  try {
    batch.add([&gallery, id, tags = VideoReader(path).tags()] { store_tags(gallery, id, tags); });
  } catch (const PhotoError&) {
    return;  // The next scan tries again.
  }
}

void fill_in_media(Gallery& gallery, const std::map<MediaId, Path>& files, Changes& batch) {
  std::vector<Path> paths;
  std::vector<OutdatedPhoto> photos;
  for (const auto& [id, path] : files) {
    if (!is_unchanged(gallery, path)) continue;
    const StoredMedia media = gallery.media(id);
    if (media.seconds) {
      fill_in_video(gallery, id, path, batch);
      continue;
    }
    paths.push_back(path);
    photos.push_back(
        {id, media.size, gallery.faces(all_faces_in(gallery, id)), largest_face_in(gallery, id)});
  }
  for_each_photo(
      paths, "Bringing the gallery up to date",
      [&](Index i, const TaggedImage& photo) { return updates_of(gallery, photos[i], photo); },
      [&](Index, const std::vector<std::function<void()>>& changes) {
        // As one change, since a photo that has its tags counts as done.
        batch.add([changes] {
          for (const auto& change : changes) change();
        });
      },
      [](const Skipped&) {});  // The next scan tries again.
}

}  // namespace

void fill_in_from_photos(Gallery& gallery, const std::set<Path>& folders,
                         const std::function<bool(const Path&)>& wanted) {
  const auto wanted_files = [&](auto files_below) {  // One for each id.
    std::map<std::int64_t, Path> files;
    for (const Path& folder : folders) {
      for (const auto& [id, path] : files_below(gallery, folder)) {
        if (wanted(path)) files.try_emplace(id, path);
      }
    }
    return files;
  };
  Changes batch(gallery);
  fill_in_media(gallery, wanted_files(files_of_outdated_media), batch);
  const auto in_videos = wanted_files(files_of_unmeasured_appearances);
  const auto ids = in_videos | std::views::keys;
  revisit(gallery, std::vector(ids.begin(), ids.end()), "Bringing the gallery up to date",
          [&](const StoredFace& stored, const Image& frame) {
            return [&, change = measuring(gallery, stored, frame)] { batch.add(change); };
          });
  batch.commit();
}

void renew_outdated_faces(Gallery& gallery, const Encoder& encoder, const std::set<Path>& folders,
                          const std::function<bool(const Path&)>& wanted) {
  std::vector<FaceId> faces;
  std::set<FaceId> listed;
  for (const Path& folder : folders) {
    for (const auto& [face, path] : files_of_outdated_faces(gallery, folder)) {
      if (wanted(path) && listed.insert(face).second) faces.push_back(face);
    }
  }
  Changes batch(gallery);
  revisit(gallery, faces, "Bringing the gallery up to date",
          [&](const StoredFace& stored, const Image& image) {
            return [&, id = stored.id,
                    face = NewFace::of(image, stored.face, encoder.embed(image, stored.face))] {
              batch.add([&gallery, &encoder, id, face] {
                gallery.check_encoder(encoder.identity());
                renew_face(gallery, id, face);
              });
            };
          });
  batch.commit();
}

}  // namespace facespan
