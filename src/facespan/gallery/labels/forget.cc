#include "facespan/gallery/labels/forget.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/core/work_cache.h"
#include "facespan/gallery/labels/identifying_paths.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/filings.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

using Keys = std::set<std::string>;

// The chance that a forgetting takes any stranger unasked. It is a tenth of the one in a hundred
// that is promised, as rates so low are extrapolated far.
constexpr double kStrangerChance = 0.001;

// Showing a stranger costs a glance, and a face that is missed stays.
constexpr double kLookAlikeRate = 0.003;

// The name, and those that the person had before, unless someone else has or had one too.
Keys names_of(const Gallery& gallery, const std::string& name) {
  const std::string key = name_key(name);
  Keys keys{key};
  Keys others;
  for (const auto& [former, present] : former_names(gallery)) {
    (present == key ? keys : others).insert(name_key(former));
  }
  std::erase_if(keys, [&](const std::string& one) {
    return one != key && (others.contains(one) || gallery.spelling_of(one));
  });
  return keys;
}

// Returns whether the label held any of the names.
bool scrub(Label& label, const Keys& keys) {
  const Label before = label;
  if (label.name && keys.contains(name_key(*label.name))) label.name.reset();
  std::erase_if(label.refused, [&](const std::string& key) { return keys.contains(key); });
  return label != before;
}

// Takes the names out of other faces' refusals, and out of what undoing would bring back.
void scrub_labels(Gallery& gallery, const Keys& keys) {
  for (StoredFace& face : gallery.faces(faces_with_refusals(gallery))) {
    if (scrub(face.label, keys)) write_label(gallery, face.id, face.label);
  }
  for (FormerLabel& former : former_labels(gallery)) {
    if (scrub(former.label, keys)) write_former_label(gallery, former);
  }
  for (const std::string& key : keys) drop_filings_under(gallery, key);
  for (const StoredEdit& edit : edits_with_names(gallery)) {
    if (keys.contains(name_key(*edit.name)) ||
        keys.contains(name_key(edit.former_name.value_or(""))))
      drop_edit(gallery, edit.id);
  }
}

// Returns the photos and videos that they were in.
std::set<MediaId> erase_faces(Gallery& gallery, std::span<const FaceId> faces,
                              const std::string& key) {
  std::set<MediaId> photos;
  for (const FaceId face : faces) {
    // Another process may have named one since the plan was made, hence the key.
    if (const auto media = erase_face(gallery, face, key)) photos.insert(*media);
  }
  for (const MediaId media : photos) unlink_if_unused(gallery, media);
  return photos;
}

}  // namespace

void confirm_faces(const Gallery& gallery, std::span<const FaceId> faces, Erasure& erasure) {
  auto& [person, unnamed, look_alikes] = erasure;
  for (const StoredFace& face : gallery.faces(faces)) {
    const std::optional<std::string>& name = face.label.name;
    if (name && (!person || *name != person->name)) {
      throw InputError("face {} is {}; forget them, or take the name off that face first", face.id,
                       *name);
    }
    if (!name && std::ranges::count(unnamed, face.id) == 0) unnamed.push_back(face.id);
    std::erase_if(look_alikes, [&](const Hit& hit) { return hit.face.id == face.id; });
  }
}

Erasure plan_erasure(const Gallery& gallery, const std::string& name,
                     const std::function<Calibration()>& calibration) {
  Erasure erasure{gallery.person(name)};
  const std::int64_t unnamed = count_unnamed_faces(gallery);
  if (unnamed == 0 || !can_be_compared(gallery, name)) return erasure;

  const Calibration strangers = calibration();
  const Snapshot snapshot(gallery);
  const auto people = EnrolledPeople::of(gallery);
  const GallerySearch search{gallery, people, strangers};
  std::set<FaceId> sure;
  for (const Hit& hit : search.unnamed_faces_of(name, std::max(kStrangerChance / unnamed, 1e-9))) {
    sure.insert(hit.face.id);
  }
  erasure.unnamed.assign(sure.begin(), sure.end());
  erasure.look_alikes = search.unnamed_faces_like(name, kLookAlikeRate);
  std::erase_if(erasure.look_alikes, [&](const Hit& hit) { return sure.contains(hit.face.id); });
  return erasure;
}

Remains forget(Gallery& gallery, const Erasure& erasure) {
  if (!erasure.person && erasure.unnamed.empty())
    throw InputError("say whom or which faces to forget");
  Remains remains;
  transact(gallery, [&] {
    if (!erasure.person) {
      erase_faces(gallery, erasure.unnamed, "");
      return;
    }
    const std::string& name = erasure.person->name;
    const Keys keys = names_of(gallery, name);
    std::vector<FaceId> faces = gallery.faces_of(name);
    faces.insert(faces.end(), erasure.unnamed.begin(), erasure.unnamed.end());
    const std::set<MediaId> photos = erase_faces(gallery, faces, name_key(name));
    scrub_labels(gallery, keys);
    remains.paths = drop_identifying_paths(gallery, keys, photos);
  });

  // From here on the erasing is done, whatever else fails.
  std::vector<std::string> troubles;
  try {
    // Features of the person's photos may be in the cache, which cannot tell whose they are.
    WorkCache::shared().clear();
  } catch (const std::runtime_error& error) {
    troubles.push_back(fmt::format("the work cache could not be emptied: {}", error.what()));
  }
  try {
    rewrite_file(gallery);
  } catch (const std::runtime_error& error) {
    troubles.push_back(fmt::format(
        "traces may be left in unused parts of the file, which could not be written anew: {}. Make "
        "room, and run: sqlite3 {} VACUUM",
        error.what(), shell_word(gallery.path())));
  }
  remains.trouble = fmt::to_string(fmt::join(troubles, "; "));
  return remains;
}

}  // namespace facespan
