#include "facespan/tasks/collection.h"

#include "facespan/face/detect/quarter_turns.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/labels/forget.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/media_dates.h"
#include "facespan/media/image_file.h"
#include "facespan/tasks/collections/selection.h"
#include "facespan/tasks/collections/sheets.h"

namespace facespan {
namespace {

MediaFaces media_with_faces(const Gallery& gallery, MediaId id) {
  const Snapshot snapshot(gallery);
  return {gallery.media(id), gallery.faces(gallery.faces_in(id))};
}

std::vector<FaceId> selected_faces(const Gallery& gallery, const FaceSelection& faces,
                                   FaceState state) {
  if (const auto* cluster = std::get_if<ClusterId>(&faces))
    return faces_of_cluster(gallery, *cluster, state);
  if (const auto* name = std::get_if<std::string>(&faces))
    return gallery.faces_of(gallery.person(*name).name);
  return std::get<std::vector<FaceId>>(faces);
}

}  // namespace

CollectionStatus Collection::status() const {
  const auto gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  const auto [media, named, unnamed] = overview(*gallery);
  return {media, named, unnamed, has_unclustered_faces(*gallery), last_edit(*gallery)};
}

std::vector<Cluster> Collection::clusters(FaceState state, std::int64_t min_size,
                                          std::int64_t max_size) const {
  std::vector<Cluster> found = facespan::clusters(*recognizer_.gallery(), state);
  std::erase_if(found,
                [&](const Cluster& one) { return one.faces < min_size || one.faces > max_size; });
  return found;
}

std::vector<ClusterFaces> Collection::with_faces(std::span<const Cluster> clusters, FaceState state,
                                                 Index sample) const {
  const auto gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  std::vector<ClusterFaces> filled;
  for (const Cluster& cluster : clusters) {
    const std::vector<FaceId> ids = members_of(*gallery, cluster.id, state);
    filled.push_back({cluster, gallery->faces(sample > 0 ? Page{0, sample}.of(ids) : ids)});
  }
  return filled;
}

Paged<StoredFace> Collection::faces_of(ClusterId cluster, FaceState state, Page page) const {
  const auto gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  const std::vector<FaceId> all = faces_of_cluster(*gallery, cluster, state);
  return {gallery->faces(page.of(all)), std::ssize(all)};
}

Paged<StoredFace> Collection::faces_of(const std::string& name, FaceOrder order, Page page) const {
  const auto gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  const auto ranked = order == FaceOrder::kBestFirst ? best_faces_of : least_likely_first;
  const std::vector<FaceId> all = ranked(*gallery, gallery->person(name).name);
  return {gallery->faces(page.of(all)), std::ssize(all)};
}

MediaFaces Collection::media(MediaId id) const {
  return media_with_faces(*recognizer_.gallery(), id);
}

MediaPage Collection::media(const MediaFilter& filter, bool newest_first, Page page) const {
  const auto [all, undated] = select_media(
      recognizer_.engine(), filter, newest_first ? MediaOrder::kNewestFirst : MediaOrder::kByPath);
  const auto gallery = recognizer_.gallery();
  const Snapshot snapshot(*gallery);
  MediaPage found{{.total = std::ssize(all)}, std::ssize(undated)};
  for (const MediaId id : page.of(all)) found.items.push_back(media_with_faces(*gallery, id));
  return found;
}

MediaFile Collection::file_of(MediaId id) const {
  const auto gallery = recognizer_.gallery();
  const StoredMedia media = gallery->media(id);
  return {media, current_file(*gallery, media.paths)};
}

std::string Collection::picture_of(FaceId id) const {
  const auto gallery = recognizer_.gallery();
  const std::string picture = gallery->picture_of(id);
  const int turns = turns_of_face(*gallery, id);
  return turns == 0 ? picture : encode_image(quarter_turned(decode_image(picture), turns), ".jpg");
}

Edit Collection::group(const FaceSelection& faces, const EditConditions& conditions) const {
  return edit(faces, conditions, [&](Gallery& gallery) {
    return group_faces(gallery, selected_faces(gallery, faces, FaceState::kShown));
  });
}

Edit Collection::set_state(const FaceSelection& faces, FaceState state,
                           const EditConditions& conditions) const {
  const FaceState before = state == FaceState::kShown ? FaceState::kHidden : FaceState::kShown;
  const auto make = [&](Gallery& gallery) {
    return facespan::set_state(gallery, selected_faces(gallery, faces, before), state);
  };
  return edit(faces, conditions, make, before);
}

Image Collection::look_alikes_sheet(const Erasure& erasure) const {
  return facespan::look_alikes_sheet(*recognizer_.gallery(), erasure);
}

void Collection::confirm_faces(std::span<const FaceId> faces, Erasure& erasure) const {
  facespan::confirm_faces(*recognizer_.gallery(), faces, erasure);
}

}  // namespace facespan
