#include "facespan/gallery/forget.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/core/work_cache.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/telling_paths.h"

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
  for (Sql former(
           gallery,
           "SELECT former_labels.name, name_key = ?1 FROM faces JOIN former_labels ON face = id "
           "WHERE name_key IS NOT NULL AND former_labels.name IS NOT NULL UNION "
           "SELECT filed_as, name_key = ?1 FROM faces WHERE name_key IS NOT NULL AND filed_as IS "
           "NOT NULL",
           key);
       former.executeStep();) {
    (former.integer(1) != 0 ? keys : others).insert(name_key(former.text(0)));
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
  LabelWriter writer(gallery);
  for (StoredFace& face :
       gallery.faces(Sql(gallery, "SELECT id FROM faces WHERE refused IS NOT NULL").all())) {
    if (scrub(face.label, keys)) writer.write(face.id, face.label);
  }
  std::vector<std::tuple<std::int64_t, FaceId, Label>> scrubbed;
  for (Sql former(gallery, "SELECT edit, face, " + kLabelColumns + " FROM former_labels");
       former.executeStep();) {
    Label label = label_in(former, 2);
    if (scrub(label, keys)) scrubbed.emplace_back(former.integer(0), former.integer(1), label);
  }
  for (const auto& [edit, face, label] : scrubbed) writer.write_former(edit, face, label);

  std::vector<std::int64_t> edits;
  for (Sql named(gallery, "SELECT id, name, former_name FROM edits WHERE name IS NOT NULL");
       named.executeStep();) {
    if (keys.contains(name_key(named.text(1))) || keys.contains(name_key(named.text(2))))
      edits.push_back(named.integer(0));
  }
  for (const std::string& key : keys) {
    Sql(gallery, "UPDATE faces SET filed_as = NULL WHERE filed_as = ?", key).exec();
    Sql(gallery, "UPDATE erased SET filed_as = NULL WHERE filed_as = ?", key).exec();
  }
  for (const std::int64_t edit : edits) Sql(gallery, "DELETE FROM edits WHERE id = ?", edit).exec();
}

// Returns the photos and videos that they were in.
std::set<MediaId> erase_faces(Gallery& gallery, std::span<const FaceId> faces,
                              const std::string& key) {
  // Another process may have named one since the plan was made.
  const std::string theirs = " FROM faces WHERE id = ? AND coalesce(name_key = ?, 1)";
  Sql mark(gallery,
           "INSERT INTO erased SELECT media, x, y, width, height, start, end, filed_as" + theirs);
  Sql erase(gallery, "DELETE" + theirs + " RETURNING media");
  std::set<MediaId> photos;
  for (const FaceId face : faces) {
    mark.with(face, key).exec();
    if (const auto media = erase.with(face, key).first()) photos.insert(*media);
  }
  // A photo that was only enrolled is of no more use.
  Sql drop(gallery,
           "DELETE FROM files WHERE media = ?1 AND NOT (SELECT scanned FROM media WHERE id = ?1) "
           "AND NOT EXISTS (SELECT 1 FROM faces WHERE media = ?1)");
  for (const MediaId media : photos) drop.with(media).exec();
  return photos;
}

}  // namespace

void Erasure::confirm(const Gallery& gallery, std::span<const FaceId> faces) {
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

Erasure plan_erasure(const Gallery& gallery, const std::optional<std::string>& name) {
  if (!name) return {};
  Erasure erasure{gallery.person(*name)};
  // A gallery with nothing to search needs no encoder, which may no longer be at hand.
  const std::int64_t unnamed =
      *Sql(gallery, "SELECT count(*) FROM faces WHERE name_key IS NULL").first();
  if (unnamed == 0 || !can_be_compared(gallery, *name)) return erasure;

  const Calibration calibration = gallery.calibration();
  const Snapshot snapshot(gallery);
  std::set<FaceId> sure;
  for (const Hit& hit :
       unnamed_faces_of(gallery, *name, calibration, std::max(kStrangerChance / unnamed, 1e-9))) {
    sure.insert(hit.face.id);
  }
  erasure.unnamed.assign(sure.begin(), sure.end());
  erasure.look_alikes = unnamed_faces_like(gallery, *name, calibration, kLookAlikeRate);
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
    remains.paths = drop_telling_paths(gallery, keys, photos);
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
