#include "facespan/gallery/labels/forget.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/core/work_cache.h"
#include "facespan/gallery/interchange/holders.h"
#include "facespan/gallery/labels/identifying_paths.h"
#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/consents.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/filings.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/gallery/visits/visitors.h"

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

// Whether a name that no face bears is still in the history of edits, or in an output.
bool is_remembered(const Gallery& gallery, const std::string& name) {
  const std::string key = name_key(name);
  return std::ranges::any_of(edits_with_names(gallery),
                             [&](const StoredEdit& edit) { return name_key(*edit.name) == key; }) ||
         std::ranges::any_of(former_labels(gallery),
                             [&](const FormerLabel& one) {
                               return one.label.name && name_key(*one.label.name) == key;
                             }) ||
         std::ranges::any_of(recorded_outputs(gallery),
                             [&](const auto& one) { return one.second.contains(key); });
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
  for (const std::string& key : keys) {
    drop_filings_under(gallery, key);
    drop_consent(gallery, key);
    store_birth(gallery, key, "");
  }
  for (const StoredEdit& edit : edits_with_names(gallery)) {
    if (keys.contains(name_key(*edit.name)) ||
        keys.contains(name_key(edit.former_name.value_or(""))))
      drop_edit(gallery, edit.id);
  }
}

void add_paths(std::vector<Path>& all, const std::vector<Path>& more) {
  std::set<Path> merged(all.begin(), all.end());
  merged.insert(more.begin(), more.end());
  all.assign(merged.begin(), merged.end());
}

// Returns the photos and videos that they were in.
std::set<MediaId> erase_faces(Gallery& gallery, std::span<const FaceId> faces,
                              const std::string& key) {
  erase_visits_like(gallery, faces);
  std::set<MediaId> photos;
  for (const FaceId face : faces) {
    // Another process may have named one since the plan was made, hence the key.
    if (const auto media = erase_face(gallery, face, key)) photos.insert(*media);
  }
  for (const MediaId media : photos) unlink_if_unused(gallery, media);
  return photos;
}

}  // namespace

Remains& Remains::operator+=(const Remains& more) {
  add_paths(paths, more.paths);
  for (const auto kind : {&Holders::own_sidecars, &Holders::sidecars, &Holders::outputs})
    add_paths(holders.*kind, more.holders.*kind);
  if (trouble.empty()) trouble = more.trouble;
  return *this;
}

void confirm_faces(const Gallery& gallery, std::span<const FaceId> faces, Erasure& erasure) {
  auto& [person, unnamed, look_alikes, holders] = erasure;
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

std::optional<Erasure> erasure_of_name(const Gallery& gallery, const std::string& name) {
  const auto gave_it_up = [&](const StoredEdit& edit) {
    return name_key(*edit.former_name) == name_key(name) && gallery.spelling_of(*edit.name);
  };
  const bool is_borne = gallery.spelling_of(name).has_value();
  if (!is_borne && std::ranges::any_of(renames_after(gallery, 0), gave_it_up)) return std::nullopt;
  return Erasure{.person = is_borne ? gallery.person(name) : Person{clean_name(name)},
                 .holders = find_holders(gallery, names_of(gallery, name))};
}

Erasure plan_erasure(const Gallery& gallery, const std::string& name,
                     const std::function<Calibration()>& calibration) {
  const std::optional<Erasure> by_name = gallery.spelling_of(name) || is_remembered(gallery, name)
                                             ? erasure_of_name(gallery, name)
                                             : std::nullopt;
  Erasure erasure = by_name ? *by_name : Erasure{gallery.person(name)};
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

Remains forget(Gallery& gallery, std::span<const Erasure> erasures) {
  Remains remains;
  Keys all_keys;
  transact(gallery, [&] {
    for (const auto& [person, unnamed, look_alikes, holders] : erasures) {
      if (!person && unnamed.empty()) throw InputError("say whom or which faces to forget");
      if (!person) {
        erase_faces(gallery, unnamed, "");
        continue;
      }
      const Keys keys = names_of(gallery, person->name);
      std::vector<FaceId> faces = gallery.faces_of(person->name);
      faces.insert(faces.end(), unnamed.begin(), unnamed.end());
      const std::set<MediaId> photos = erase_faces(gallery, faces, name_key(person->name));
      scrub_labels(gallery, keys);
      remains += {.paths = drop_identifying_paths(gallery, keys, photos), .holders = holders};
      all_keys.insert(keys.begin(), keys.end());
    }
    drop_empty_edits(gallery);
  });

  // From here on the erasing is done, whatever else fails.
  std::vector<std::string> troubles;
  if (const std::vector<Skipped> failures = clean_sidecars(remains.holders, all_keys);
      !failures.empty())
    troubles.push_back(fmt::format("the name is still in {}: {}",
                                   counted(std::ssize(failures), "sidecar"),
                                   failures.front().cause));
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
