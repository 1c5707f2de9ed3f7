#include "facespan/gallery/interchange/import_gallery.h"

#include <list>
#include <map>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/folder_lock.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/labels/forget.h"
#include "facespan/gallery/labels/forgotten_copies.h"
#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/copying.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/media_dates.h"
#include "facespan/gallery/store/roots.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/gallery/store/twins.h"

namespace facespan {
namespace {

bool is_at_any(std::span<const Place> places, const StoredFace& stored) {
  return std::ranges::any_of(places, [&](const Place& place) { return place.holds(stored); });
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
  own.confirmed |= other.confirmed;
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
    return std::tuple(Place{face.face.box, face.span}.holds(wanted),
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
      : gallery_(gallery),
        other_(other),
        overwrite_(overwrite),
        imported_(imported),
        forgotten_here_(gallery) {}

  // First, while the gallery has only its own photos.
  void erase_in_copies(std::span<const MediaId> own, const ForgottenCopies& forgotten_there) {
    for (const MediaId media : own) add_erasures(forgotten_there.places_in(gallery_, media), media);
  }

  void add_media(MediaId media) {
    const Content content = stored_content(other_, media);
    const std::optional<MediaId> known = find_media(gallery_, content, file_hashes(other_, media));
    const std::optional<MediaId> twin = known ? std::nullopt : twin_of(media, content);
    // A twin takes no key, since only the photo itself can prove it.
    const MediaId copy = twin ? *twin : copy_media(other_, media, gallery_, known);
    copy_date(other_, media, gallery_, copy);
    copy_turns(other_, media, gallery_, copy);
    if (twin && is_scanned(other_, media)) mark_scanned(gallery_, copy);
    const std::vector<StoredFace> faces = other_.faces(all_faces_in(other_, media));
    for (const Place& place :
         known ? std::vector<Place>() : forgotten_here_.places_in(other_, media))
      remember_erasure(copy, place);

    const CopiedFiles files = shows_only_forgotten(faces, copy)
                                  ? CopiedFiles()
                                  : copy_files(other_, media, gallery_, copy);
    imported_.files += files.added;
    for (const Path& path : files.taken) {
      imported_.skipped.push_back({path,
                                   "the gallery has another photo at this path, so only the "
                                   "labelled faces of this one were added"});
      pathless_.insert(copy);
    }
    add_faces(faces, copy, files.taken.empty() || !some_paths_of(gallery_, copy).empty());
    add_erasures(still_forgotten(other_, media), copy);
  }

  void finish() {
    for (const FaceId face : doomed_) labels_.erase(face);
    const auto faces = labels_ | std::views::keys;
    for (const auto& [face, label] : labels_) {
      if (label.name)
        ++(key_of(label_of(gallery_, face)) == key_of(label) ? imported_.already_named
                                                             : imported_.named);
    }
    edit_labels(gallery_, {"import"}, std::vector(faces.begin(), faces.end()),
                [&](FaceId face, Label& label) { add_label(label, labels_.at(face)); });
    for (const Person& person : other_.people()) {
      if (!person.born.empty() && gallery_.spelling_of(person.name) &&
          (overwrite_ || birth_of(gallery_, person.name).empty()))
        store_birth(gallery_, person.name, person.born);
    }
    for (const MediaId media : pathless_) drop_if_abandoned(gallery_, media);
  }

  // Last: what is to be forgotten here, now that all the names are in.
  std::vector<Erasure> erasures() {
    std::map<std::string, std::vector<FaceId>> by_name;
    for (const std::string& name : left_out_) by_name[name];
    for (const FaceId face : doomed_)
      by_name[label_of(gallery_, face).name.value_or("")].push_back(face);

    std::vector<Erasure> erasures;
    for (const auto& [name, faces] : by_name) {
      const Index left = name.empty() ? 0 : std::ssize(gallery_.faces_of(name)) - std::ssize(faces);
      if (!name.empty() && !faces.empty())
        imported_.forgotten.push_back({name, std::ssize(faces), left});
      if (std::optional<Erasure> whole =
              name.empty() || left > 0 ? std::nullopt : erasure_of_name(gallery_, name)) {
        if (faces.empty())
          whole->holders = {};  // They are the other gallery's, which still has the person.
        erasures.push_back(*whole);
      } else if (!faces.empty()) {
        transact(gallery_, [&, &ids = faces] {
          for (const FaceId face : ids) write_label(gallery_, face, {});
        });
        erasures.push_back({.unnamed = faces});
      }
    }
    return erasures;
  }

 private:
  // The paths of such a photo may spell a name, and forgetting has dropped them for that.
  bool shows_only_forgotten(std::span<const StoredFace> faces, MediaId copy) const {
    const std::vector<Place> forgotten = erased_places(gallery_, copy);
    return !forgotten.empty() && gallery_.faces_in(copy).empty() &&
           std::ranges::all_of(faces, [&](const StoredFace& face) {
             return face.label.state == FaceState::kNotAFace ||
                    (is_at_any(forgotten, face) && !(face.label.name && overwrite_));
           });
  }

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

  void add_faces(std::span<const StoredFace> faces, MediaId copy, bool also_unlabelled) {
    std::vector<StoredFace> own = gallery_.faces(all_faces_in(gallery_, copy));
    const std::vector<Place> forgotten = erased_places(gallery_, copy);
    for (const StoredFace& face : faces) {
      if (!also_unlabelled && !is_labelled(face.label)) continue;
      std::optional<StoredFace> same = take_same(own, face);
      if (!same && is_at_any(forgotten, face)) {
        if (face.label.name && !overwrite_) {
          leave_out(face, "the face at that place was forgotten");
          left_out_.insert(*face.label.name);
        }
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
  void add_erasures(std::span<const Place> places, MediaId media) {
    for (const Place& place : places) {
      bool is_taken = false;
      for (const StoredFace& face : gallery_.faces(all_faces_in(gallery_, media))) {
        if (!place.holds(face)) continue;
        is_taken = true;
        if (!face.label.name || overwrite_) {
          doomed_.insert(face.id);
        } else if (spared_.insert(face.id).second) {
          leave_out(face, fmt::format("the gallery keeps {}'s face, which the other has forgotten",
                                      *face.label.name));
        }
      }
      if (!is_taken) remember_erasure(media, place);
    }
  }

  void remember_erasure(MediaId media, const Place& place) {
    const auto holds_it = [&](const Place& own) {
      return own.holds(place.box, place.span ? std::optional(place.span->start) : std::nullopt);
    };
    if (std::ranges::none_of(erased_places(gallery_, media), holds_it))
      add_erased_place(gallery_, media, place);
  }

  Gallery& gallery_;
  const Gallery& other_;
  bool overwrite_;
  Imported& imported_;
  std::map<FaceId, Label> labels_;  // That the other gives to the faces here.
  std::map<ClusterId, ClusterId> clusters_;
  std::set<MediaId> pathless_;

  ForgottenCopies forgotten_here_;
  std::set<std::string> left_out_;  // The other's names for the faces that were forgotten here.
  std::set<FaceId> doomed_;         // Faces here that the other has forgotten,
  std::set<FaceId> spared_;         // and those of them that keep their names.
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

// In a transaction for each few hundred.
void for_each_batch_of_media(Gallery& gallery, const Gallery& source,
                             const std::function<void(std::span<const MediaId>)>& change) {
  for (std::vector<MediaId> some;
       !(some = media_after(source, some.empty() ? 0 : some.back())).empty();) {
    throw_if_stopped();
    transact(gallery, [&] { change(some); });
  }
}

// Returns what is then to be forgotten.
std::vector<Erasure> merge(Gallery& gallery, const Gallery& other, bool overwrite,
                           Imported& imported) {
  // It reads one gallery while it writes the other, so two that went opposite ways would each wait
  // for the other's end. Everyone takes these locks in one order.
  std::list<FolderLock> turns;
  for (const Path& folder :
       std::set{FolderLock::folder_of(gallery.path()), FolderLock::folder_of(other.path())})
    turns.emplace_back(folder);
  const Snapshot snapshot(other);
  const std::optional<EncoderIdentity> encoder = other.encoder();
  if (encoder) {
    gallery.check_encoder(*encoder);
    if (const auto calibration = stored_calibration(other, *encoder))
      adopt_calibration(gallery, *encoder, *calibration);
  }
  transact(gallery, [&] { add_folders(gallery, other); });

  GalleryMerger merger(gallery, other, overwrite, imported);
  if (const ForgottenCopies forgotten_there(other); !forgotten_there.empty())
    for_each_batch_of_media(gallery, gallery,
                            [&](auto own) { merger.erase_in_copies(own, forgotten_there); });
  Progress progress("Adding " + other.path().filename().native(), overview(other).media);
  for_each_batch_of_media(gallery, other, [&](auto some) {
    if (encoder) use_encoder(gallery, *encoder);
    for (const MediaId media : some) merger.add_media(media);
    progress.advance(std::ssize(some));
  });
  transact(gallery, [&] { merger.finish(); });
  return merger.erasures();
}

}  // namespace

void import_gallery(Gallery& gallery, const Gallery& other, bool overwrite, Imported& imported) {
  if (!gallery.is_in_memory() && std::filesystem::equivalent(gallery.path(), other.path()))
    throw InputError("{} is the gallery itself; name the one to add to with {}", other.path(),
                     option_text("gallery"));
  const std::vector<Erasure> erasures = merge(gallery, other, overwrite, imported);
  if (erasures.empty()) return;
  imported.remains += forget(gallery, erasures);
}

}  // namespace facespan
