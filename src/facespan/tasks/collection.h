#pragma once

#include "facespan/core/atomic_file.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

// A part of a list.
struct Page {
  Index offset = 0;
  Index limit = std::numeric_limits<Index>::max();

  template <class Item>
  std::span<const Item> of(const std::vector<Item>& items) const {
    const Index first = std::min(offset, std::ssize(items));
    return std::span(items).subspan(first, std::min(limit, std::ssize(items) - first));
  }
};

template <class Item>
struct Paged {
  std::vector<Item> items;
  Index total = 0;  // On all pages.
};

struct CollectionStatus {
  std::int64_t media = 0;    // Photos and videos that have a file.
  std::int64_t named = 0;    // Faces.
  std::int64_t unnamed = 0;  // Less the hidden ones.
  bool has_unclustered_faces = false;
  std::optional<Edit> last_edit;
};

struct ClusterFaces {
  Cluster cluster;
  std::vector<StoredFace> faces;  // The clearest first.
};

struct MediaFaces {
  StoredMedia media;
  std::vector<StoredFace> faces;
};

struct MediaPage : Paged<MediaFaces> {
  Index undated = 0;  // How many a filter by date has left out, for having none.
};

struct MediaFile {
  StoredMedia media;
  Path file;  // One that the gallery names, and that still holds what was scanned.
};

enum class FaceOrder { kLeastLikelyFirst, kBestFirst };

// Faces by their ids, those of a cluster, or those of a person.
using FaceSelection = std::variant<std::vector<FaceId>, ClusterId, std::string>;

// A face's label as a user saw it. What is not given may be anything, but for the name.
struct SeenLabel {
  FaceId face = 0;
  std::optional<std::string> name;
  std::optional<FaceState> state;
  std::optional<std::vector<std::string>> refused;
};

// What must hold for an edit to be made.
struct EditConditions {
  std::vector<SeenLabel> labels;
  std::optional<std::int64_t> size;  // Of the cluster, which has those faces, or of the person.
  bool once_per_photo = false;       // It puts nobody on a second face of one photo.
};

// An edit's conditions did not hold, so nothing was changed.
class Conflict : public InputError {
 public:
  enum class Reason { kChanged, kNamedTwice };

  Conflict(Reason why, std::vector<FaceId> concerned, const std::string& message)
      : InputError("{}", message), reason(why), faces(std::move(concerned)) {}

  Reason reason;
  std::vector<FaceId> faces;
};

// The photos, videos and faces that a Recognizer's gallery holds, as front ends browse and sort
// them. What one call returns is of one moment. Threads may share one. Each call throws InputError
// for what the gallery lacks.
class Collection {
 public:
  explicit Collection(Recognizer& recognizer) : recognizer_(recognizer) {}

  CollectionStatus status() const;

  // As last stored, the largest first.
  std::vector<Cluster> clusters(
      FaceState state, std::int64_t min_size = 1,
      std::int64_t max_size = std::numeric_limits<std::int64_t>::max()) const;

  // With the `sample` clearest faces of each; zero is all.
  std::vector<ClusterFaces> with_faces(std::span<const Cluster> clusters,
                                       FaceState state = FaceState::kShown, Index sample = 0) const;

  Paged<StoredFace> faces_of(ClusterId cluster, FaceState state, Page page) const;
  Paged<StoredFace> faces_of(const std::string& name, FaceOrder order, Page page) const;

  MediaFaces media(MediaId id) const;
  MediaPage media(const MediaFilter& filter, bool newest_first, Page page) const;
  MediaFile file_of(MediaId id) const;
  std::string picture_of(FaceId id) const;  // A JPEG file, turned as its photo is shown.

  // Calls `make`, an edit of `faces`, as one change with the check of its conditions. Throws
  // Conflict if they do not hold. Of a cluster, it is about the faces in `state`.
  Edit edit(const FaceSelection& faces, const EditConditions& conditions,
            const std::function<Edit(Gallery&)>& make, FaceState state = FaceState::kShown) const;

  // As in edits.h. Of a cluster, showing takes the hidden faces, and all else the shown ones.
  Edit group(const FaceSelection& faces, const EditConditions& conditions = {}) const;
  Edit set_state(const FaceSelection& faces, FaceState state,
                 const EditConditions& conditions = {}) const;

  // What Recognizer::backup() would write, in a file that has no name and lasts as long as this.
  std::shared_ptr<const AtomicFile> backup() const;

  // The look-alikes of a planned erasure, each with its number; and adding some to what it erases.
  Image look_alikes_sheet(const Erasure& erasure) const;
  void confirm_faces(std::span<const FaceId> faces, Erasure& erasure) const;

 private:
  Recognizer& recognizer_;
};

}  // namespace facespan
