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

// Of those that are wanted, one for each id.
std::map<std::int64_t, Path> wanted_files(std::span<const std::pair<std::int64_t, Path>> all,
                                          const std::function<bool(const Path&)>& wanted) {
  std::map<std::int64_t, Path> files;
  for (const auto& [id, path] : all) {
    if (wanted(path)) files.try_emplace(id, path);
  }
  return files;
}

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

void fill_in_photos(Gallery& gallery, const std::map<MediaId, Path>& files, Changes& batch) {
  std::vector<Path> paths;
  std::vector<MediaId> photos;
  std::vector<std::vector<StoredFace>> faces;
  std::vector<float> largest_faces;
  for (const auto& [media, path] : files) {
    if (!is_unchanged(gallery, path)) continue;
    paths.push_back(path);
    photos.push_back(media);
    faces.push_back(gallery.faces(all_faces_in(gallery, media)));
    largest_faces.push_back(largest_face_in(gallery, media));
  }
  for_each_photo(
      paths, "Bringing the gallery up to date",
      [&](Index i, const Image& photo) {
        const PerceptualHash hash(Thumbnail::of(photo), largest_faces[i]);
        std::vector<std::function<void()>> changes{
            [&gallery, hash, media = photos[i]] { store_hash(gallery, media, hash); }};
        for (const StoredFace& face : faces[i]) changes.push_back(measuring(gallery, face, photo));
        return changes;
      },
      [&](Index, const std::vector<std::function<void()>>& changes) {
        for (const auto& change : changes) batch.add(change);
      },
      [](const Skipped&) {});  // The next scan tries again.
}

}  // namespace

void fill_in_from_photos(Gallery& gallery, const std::function<bool(const Path&)>& wanted) {
  Changes batch(gallery);
  fill_in_photos(gallery, wanted_files(files_of_unhashed_photos(gallery), wanted), batch);
  const auto in_videos = wanted_files(files_of_unmeasured_appearances(gallery), wanted);
  const auto ids = in_videos | std::views::keys;
  revisit(gallery, std::vector(ids.begin(), ids.end()), "Bringing the gallery up to date",
          [&](const StoredFace& stored, const Image& frame) {
            return [&, change = measuring(gallery, stored, frame)] { batch.add(change); };
          });
  batch.commit();
}

}  // namespace facespan
