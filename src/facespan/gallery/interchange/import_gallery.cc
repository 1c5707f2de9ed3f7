#include "facespan/gallery/interchange/import_gallery.h"

#include <map>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/copying.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/roots.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/gallery/store/twins.h"

namespace facespan {
namespace {

bool is_at(const Place& place, const StoredFace& stored) {
  return place.holds(stored.face.box, stored.span ? std::optional(stored.time) : std::nullopt);
}

bool is_at_any(std::span<const Place> places, const StoredFace& stored) {
  return std::ranges::any_of(places, [&](const Place& place) { return is_at(place, stored); });
}

bool is_labelled(const Label& label) {
  return label.name || !label.refused.empty() || label.state != FaceState::kShown || label.pinned;
}

std::string key_of(const Label& label) { return name_key(label.name.value_or("")); }

// Why the two cannot both be true of one face. Empty if they can.
std::string disagreement(const Label& own, const Label& other) {
  if (own.name && other.name && key_of(own) != key_of(other))
    return fmt::format("the gallery calls this face {}, not {}", *own.name, *other.name);
  if (other.name && own.refuses(*other.name))
    return fmt::format("the gallery says that this face is not {}", *other.name);
  if (other.name && own.state == FaceState::kNotAFace)
    return fmt::format("the gallery says that {}'s box is no face", *other.name);
  if (own.name && (other.refuses(*own.name) || other.state == FaceState::kNotAFace))
    return fmt::format("the gallery calls this face {}, which the other denies", *own.name);
  return "";
}

// Where they disagree, `other` wins.
void add_label(Label& own, const Label& other) {
  if (own.name && (other.refuses(*own.name) || other.state == FaceState::kNotAFace))
    own.name.reset();
  if (other.name) give_name(own, *other.name);
  for (const std::string& key : other.refused) {
    if (std::ranges::count(own.refused, key) == 0) own.refused.push_back(key);
  }
  if (other.state != FaceState::kShown) own.state = other.state;
  if (other.pinned && !own.pinned && !own.name) {
    own.pinned = true;
    own.cluster = other.cluster;
  }
}

// Takes the face that `wanted` is out of `faces`. One that was enrolled under two names has two
// rows in one place, so a name counts for more than the overlap.
std::optional<StoredFace> take_same(std::vector<StoredFace>& faces, const StoredFace& wanted) {
  const auto fit = [&](const StoredFace& face) {
    return std::tuple(is_at({face.face.box, face.span}, wanted),
                      key_of(face.label) == key_of(wanted.label) &&
                          overlap(face.face.box, wanted.face.box) > 0.9F,
                      overlap(face.face.box, wanted.face.box));
  };
  const auto best = std::ranges::max_element(faces, {}, fit);
  if (best == faces.end() || !std::get<0>(fit(*best))) return std::nullopt;
  StoredFace same = std::move(*best);
  faces.erase(best);
  return same;
}

class GalleryMerger {
 public:
  GalleryMerger(Gallery& gallery, const Gallery& other, bool overwrite, Imported& imported)
      : gallery_(gallery), other_(other), overwrite_(overwrite), imported_(imported) {}

  void add_media(MediaId media) {
    const Content content = stored_content(other_, media);
    const std::optional<MediaId> known = find_media(gallery_, content, file_hashes(other_, media));
    const std::optional<MediaId> twin = known ? std::nullopt : twin_of(media, content);
    // A twin takes no key, since only the photo itself can prove it.
    const MediaId copy = twin ? *twin : copy_media(other_, media, gallery_, known);
    if (twin && is_scanned(other_, media)) mark_scanned(gallery_, copy);
    const CopiedFiles files = copy_files(other_, media, gallery_, copy);
    imported_.files += files.added;
    for (const Path& path : files.taken) {
      imported_.skipped.push_back({path,
                                   "the gallery has another photo at this path, so only the "
                                   "labelled faces of this one were added"});
      pathless_.insert(copy);
    }
    add_faces(media, copy, files.taken.empty() || !some_paths_of(gallery_, copy).empty());
    add_erasures(media, copy);
  }

  void finish() {
    const auto faces = labels_ | std::views::keys;
    for (const auto& [face, label] : labels_) {
      if (label.name)
        ++(key_of(label_of(gallery_, face)) == key_of(label) ? imported_.already_named
                                                             : imported_.named);
    }
    edit_labels(gallery_, {"import"}, std::vector(faces.begin(), faces.end()),
                [&](FaceId face, Label& label) { add_label(label, labels_.at(face)); });
    for (const MediaId media : pathless_) drop_if_abandoned(gallery_, media);
  }

 private:
  std::optional<MediaId> twin_of(MediaId media, const Content& content) const {
    std::vector<NewFace> faces;
    for (const StoredFace& face : other_.faces(all_faces_in(other_, media)))
      faces.push_back(NewFace::of(other_, face));
    const std::vector<Place> forgotten = erased_places(other_, media);
    for (const Place& place : forgotten) faces.push_back({.face = {.box = place.box}});
    const std::optional<MediaId> twin = find_twin(gallery_, content, faces, Certainty::kLikely);
    if (!twin) return std::nullopt;

    // The next photo of a burst is as like it. The other gallery may have both, or their times
    // differ.
    const Content own = stored_content(gallery_, *twin);
    if (find_media(other_, own, file_hashes(gallery_, *twin))) return std::nullopt;
    const bool is_later =
        !own.capture.empty() && !content.capture.empty() && own.capture != content.capture;
    if (is_later && forgotten.empty() && erased_places(gallery_, *twin).empty())
      return std::nullopt;
    return twin;
  }

  void leave_out(const StoredFace& face, const std::string& cause) {
    imported_.skipped.push_back(
        {face.paths.empty() ? other_.path() : face.paths.front(),
         fmt::format("{}; {} would change that", cause, option_text("overwrite"))});
  }

  void add_faces(MediaId media, MediaId copy, bool also_unlabelled) {
    std::vector<StoredFace> own = gallery_.faces(all_faces_in(gallery_, copy));
    const std::vector<Place> forgotten = erased_places(gallery_, copy);
    for (const StoredFace& face : other_.faces(all_faces_in(other_, media))) {
      if (!also_unlabelled && !is_labelled(face.label)) continue;
      std::optional<StoredFace> same = take_same(own, face);
      if (!same && is_at_any(forgotten, face)) {
        if (face.label.name && !overwrite_) leave_out(face, "the face at that place was forgotten");
        if (!face.label.name || !overwrite_) continue;
        lift_erasure(gallery_, copy, face.face.box);
      }
      if (!same) same = {.id = add_copy(face, copy)};
      if (const std::string cause = disagreement(same->label, face.label);
          !cause.empty() && !overwrite_) {
        leave_out(face, cause);
        continue;
      }
      copy_filing(other_, face.id, gallery_, same->id);
      if (is_labelled(face.label)) labels_[same->id] = with_own_cluster(face.label);
    }
  }

  FaceId add_copy(const StoredFace& face, MediaId media) {
    ++imported_.drawn;
    return add_face(gallery_, media, NewFace::of(other_, face));
  }

  Label with_own_cluster(Label label) {
    if (!label.pinned) return label;
    ClusterId& number = clusters_[label.cluster];
    if (number == 0) number = unused_cluster_number(gallery_);
    label.cluster = number;
    return label;
  }

  // What was forgotten in either stays forgotten, unless it has a name here.
  void add_erasures(MediaId media, MediaId copy) {
    for (const Place& place : erased_places(other_, media)) {
      // The other may have named the place again since.
      if (std::ranges::any_of(other_.faces(all_faces_in(other_, media)),
                              [&](const StoredFace& face) { return is_at(place, face); }))
        continue;
      bool is_named = false;
      for (const StoredFace& face : gallery_.faces(all_faces_in(gallery_, copy))) {
        if (!is_at(place, face)) continue;
        if (face.label.name && !overwrite_) {
          leave_out(face, fmt::format("the gallery keeps {}'s face, which the other has forgotten",
                                      *face.label.name));
          is_named = true;
        } else {
          erase_face(gallery_, face.id, key_of(face.label));
          labels_.erase(face.id);
        }
      }
      const auto holds_it = [&](const Place& own) {
        return own.holds(place.box, place.span ? std::optional(place.span->start) : std::nullopt);
      };
      if (!is_named && std::ranges::none_of(erased_places(gallery_, copy), holds_it))
        add_erased_place(gallery_, copy, place);
    }
  }

  Gallery& gallery_;
  const Gallery& other_;
  bool overwrite_;
  Imported& imported_;
  std::map<FaceId, Label> labels_;  // That the other gives to the faces here.
  std::map<ClusterId, ClusterId> clusters_;
  std::set<MediaId> pathless_;
};

void add_folders(Gallery& gallery, const Gallery& other) {
  for (const Path& root : roots_of(other)) {
    drop_exclusion(gallery, root);
    add_root(gallery, root);
  }
  const std::set<Path> roots = roots_of(gallery);
  for (const Path& folder : excluded_folders(other)) {
    if (!roots.contains(folder) && !has_files_at_or_below(gallery, folder))
      add_exclusion(gallery, folder);
  }
  const std::map<Path, std::string> own = folder_searches(gallery);
  for (const auto& [folder, search] : folder_searches(other)) {
    if (!own.contains(folder)) add_folder(gallery, folder, search);
  }
}

}  // namespace

void import_gallery(Gallery& gallery, const Gallery& other, bool overwrite, Imported& imported) {
  if (!gallery.is_in_memory() && std::filesystem::equivalent(gallery.path(), other.path()))
    throw InputError("{} is the gallery itself; name the one to add to with {}", other.path(),
                     option_text("gallery"));
  const Snapshot snapshot(other);
  const std::optional<EncoderIdentity> encoder = other.encoder();
  if (encoder) {
    gallery.check_encoder(*encoder);
    if (const auto calibration = stored_calibration(other, *encoder))
      adopt_calibration(gallery, *encoder, *calibration);
  }
  transact(gallery, [&] { add_folders(gallery, other); });

  GalleryMerger merger(gallery, other, overwrite, imported);
  Progress progress("Adding " + other.path().filename().native(), overview(other).media);
  for (std::vector<MediaId> some;
       !(some = media_after(other, some.empty() ? 0 : some.back())).empty();) {
    throw_if_stopped();
    transact(gallery, [&] {
      if (encoder) use_encoder(gallery, *encoder);
      for (const MediaId media : some) merger.add_media(media);
    });
    progress.advance(std::ssize(some));
  }
  transact(gallery, [&] { merger.finish(); });
}

}  // namespace facespan
