#include "facespan/gallery/forget.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/core/work_cache.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/search.h"

namespace facespan {
namespace {

using Keys = std::set<std::string>;

// Whether `name` stands in `path` as whole words, with any mark between them.
bool spells_out(const std::string& path, const std::string& name) {
  const auto words = [](const std::string& text) {
    std::string spaced = " " + fold_case(text) + " ";
    std::ranges::replace_if(
        spaced, [](unsigned char letter) { return letter < 128 && !std::isalnum(letter); }, ' ');
    return spaced;
  };
  return words(path).find(words(name)) != std::string::npos;
}

// The name, and those that the person had before and that nobody has now.
Keys names_of(const Gallery& gallery, const std::string& name) {
  Keys keys{name_key(name)};
  for (Sql former(gallery,
                  "SELECT DISTINCT former_labels.name FROM faces JOIN former_labels ON face = id "
                  "WHERE name_key = ? AND former_labels.name IS NOT NULL",
                  name_key(name));
       former.executeStep();) {
    if (!gallery.spelling_of(former.text(0))) keys.insert(name_key(former.text(0)));
  }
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
  for (Sql named(gallery, "SELECT id, name FROM edits WHERE name IS NOT NULL");
       named.executeStep();) {
    if (keys.contains(name_key(named.text(1)))) edits.push_back(named.integer(0));
  }
  for (const std::int64_t edit : edits) Sql(gallery, "DELETE FROM edits WHERE id = ?", edit).exec();
}

std::int64_t drop_paths(Gallery& gallery, const std::string& name) {
  // If it also holds other people, the folder of the whole collection (its owner's home, say) tells
  // nothing of a photo.
  Sql ends(gallery, "SELECT min(path), max(path) FROM files");
  ends.executeStep();
  const std::string first = ends.text(0);
  const std::string last = ends.text(1);
  const std::size_t shared =
      first.rfind('/', std::ranges::mismatch(first, last).in1 - first.begin() - 1);
  ends.reset();

  const bool has_others = gallery.encoder().has_value();
  std::vector<std::pair<std::string, MediaId>> telling;
  for (Sql files(gallery, "SELECT path, media FROM files"); files.executeStep();) {
    if (spells_out(files.text(0).substr(has_others ? shared : 0), name))
      telling.emplace_back(files.text(0), files.integer(1));
  }
  std::int64_t of_others = 0;
  for (const auto& [path, media] : telling) {
    Sql(gallery, "DELETE FROM files WHERE path = ?", path).exec();
    if (!gallery.faces_in(media).empty()) ++of_others;
    drop_if_abandoned(gallery, media);
  }
  return of_others;
}

}  // namespace

Erasure plan_erasure(const Gallery& gallery, const std::string& name) {
  Erasure erasure{gallery.person(name)};
  // A gallery with nothing to search needs no encoder, which may no longer be at hand.
  if (!Sql(gallery, "SELECT 1 FROM faces WHERE name_key IS NULL").first() ||
      !can_be_compared(gallery, name)) {
    return erasure;
  }
  for (const Hit& hit : find_person(gallery, name, gallery.calibration()).hits) {
    if (!hit.face.label.name) erasure.unnamed.push_back(hit.face.id);
  }
  return erasure;
}

std::int64_t forget(Gallery& gallery, const Erasure& erasure) {
  // Features of the person's photos may be in the cache, which cannot tell whose they are.
  WorkCache::shared().clear();
  const std::string& name = erasure.person.name;
  std::int64_t paths = 0;
  transact(gallery, [&] {
    const Keys keys = names_of(gallery, name);
    std::vector<FaceId> faces = gallery.faces_of(name);
    faces.insert(faces.end(), erasure.unnamed.begin(), erasure.unnamed.end());
    const std::string theirs = " FROM faces WHERE id = ? AND coalesce(name_key = ?, 1)";
    Sql mark(gallery, "INSERT INTO erased SELECT media, x, y, width, height, start, end" + theirs);
    Sql erase(gallery, "DELETE" + theirs);
    for (const FaceId face : faces) {
      mark.with(face, name_key(name)).exec();
      erase.with(face, name_key(name)).exec();
    }
    // A photo that was only enrolled is of no more use.
    Sql(gallery,
        "DELETE FROM files WHERE media IN (SELECT id FROM media WHERE NOT scanned AND id IN "
        "(SELECT "
        "media FROM erased) AND NOT EXISTS (SELECT 1 FROM faces WHERE media = media.id))")
        .exec();
    scrub_labels(gallery, keys);
    paths = drop_paths(gallery, name);
  });
  // When pages split, SQLite can leave old copies of rows in their unused parts.
  try {
    gallery.database().exec("VACUUM");
  } catch (const SQLite::Exception& error) {
    throw InputError(
        "{} is erased, but traces may be left in unused parts of {}, which could not be written "
        "anew: {}\n"
        "Make room, and run: sqlite3 {} VACUUM",
        name, gallery.path(), error.what(), shell_word(gallery.path()));
  }
  return paths;
}

}  // namespace facespan
