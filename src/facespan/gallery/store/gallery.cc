#include "facespan/gallery/gallery.h"

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/database.h"
#include "facespan/gallery/store/files.h"

namespace facespan {
namespace {

// With max(), SQLite takes the plain columns from the row that has the maximum.
const std::string kPeople =
    "SELECT name, count(*), sum(state = 0) = 0, id, max(quality), "
    "(SELECT born FROM births WHERE name_key = faces.name_key) FROM faces WHERE name_key ";

Person person_in(const Sql& row) {
  return {row.text(0), row.integer(1), row.integer(2) != 0, row.integer(3), row.text(5)};
}

}  // namespace

std::string name_key(const std::string& name) { return fold_case(clean_name(name)); }

bool Label::refuses(const std::string& person) const {
  return !refused.empty() && std::ranges::count(refused, name_key(person)) > 0;
}

Gallery::Gallery(const Path& path) : path_(path) {
  if (!is_in_memory() && !std::filesystem::exists(path)) {
    throw InputError("there is no gallery at {}; make one with {} or {}, or name another with {}",
                     path, task_text("enroll"), task_text("scan"), option_text("gallery"));
  }
  connection_ = std::make_unique<Connection>(is_in_memory() ? open_memory_database() : nullptr);
  if (!is_in_memory()) open_database(*this);
}

Connection& connection_of(const Gallery& gallery) { return *gallery.connection_; }

Gallery Gallery::open_or_create(const Path& path) {
  if (path != kInMemory) create_private_file(path);
  return Gallery(path);
}

Gallery Gallery::empty_at(const Path& path) {
  Gallery gallery(kInMemory);
  gallery.path_ = path;
  return gallery;
}

Gallery::Gallery(Gallery&&) noexcept = default;
Gallery::~Gallery() = default;

std::optional<EncoderIdentity> Gallery::encoder() const {
  Sql query(*this,
            "SELECT name, fingerprint FROM encoders WHERE in_use AND EXISTS (SELECT 1 FROM faces)");
  if (!query.step()) return std::nullopt;
  return EncoderIdentity{query.text(0), query.text(1)};
}

void Gallery::check_encoder(const EncoderIdentity& identity) const {
  const std::optional<EncoderIdentity> own = encoder();
  if (!own || own->fingerprint == identity.fingerprint) return;
  throw InputError(
      "{} was filled by the encoder {}, whose embeddings cannot be compared with those of {}; use "
      "that encoder, or change the gallery over with {}",
      path_, own->name, own->name == identity.name ? "this changed one" : identity.name,
      task_text("reembed " + option_text("encoder", shell_word(identity.name))));
}

std::int64_t Gallery::revision() const {
  // The first counts the changes of other connections, and the second those of this one.
  return *Sql(*this, "SELECT data_version + total_changes() FROM pragma_data_version").first();
}

std::vector<Person> Gallery::people() const {
  std::vector<Person> found = Sql(*this, kPeople + "IS NOT NULL GROUP BY name_key").rows(person_in);
  std::ranges::sort(found, natural_less, &Person::name);
  return found;
}

std::optional<std::string> Gallery::spelling_of(const std::string& name) const {
  Sql query(*this, "SELECT name FROM faces WHERE name_key = ? LIMIT 1", name_key(name));
  return query.step() ? std::optional(query.text(0)) : std::nullopt;
}

Person Gallery::person(const std::string& name) const {
  if (Sql query(*this, kPeople + "= ? GROUP BY name_key", name_key(name)); query.step()) {
    return person_in(query);
  }
  std::vector<std::string> names;
  for (const Person& other : people()) names.push_back(other.name);
  const auto holds_word = [&](const std::string& full) {
    return (' ' + name_key(full) + ' ').find(' ' + name_key(name) + ' ') != std::string::npos;
  };
  const auto longer = std::ranges::find_if(names, holds_word);
  throw InputError("{} has nobody named '{}'{}", path_, name,
                   did_you_mean(longer == names.end() ? name : *longer, names));
}

std::vector<FaceId> Gallery::faces_of(const std::string& name) const {
  return Sql(*this, "SELECT id FROM faces WHERE name_key = ? ORDER BY id", name_key(name)).all();
}

std::vector<FaceId> Gallery::faces_in(MediaId media) const {
  return Sql(*this, "SELECT id FROM faces WHERE media = ? AND state != ? ORDER BY start, x", media,
             FaceState::kNotAFace)
      .all();
}

std::vector<FaceId> Gallery::named_faces() const {
  return Sql(*this, "SELECT id FROM faces WHERE name_key IS NOT NULL ORDER BY media, start, x")
      .all();
}

bool Gallery::has_face(FaceId id) const {
  return Sql(*this, "SELECT 1 FROM faces WHERE id = ?", id).step();
}

StoredMedia Gallery::media(MediaId id) const {
  Sql query(*this,
            "SELECT width, height, seconds, " + kDate +
                ", coalesce(date_from, taken_from), turns FROM media WHERE id = ?",
            id);
  if (!query.step()) throw InputError("the gallery has no photo or video {}", id);
  return {id,
          paths_of(*this, id),
          cv::Size(query.integer(0), query.integer(1)),
          query.is_null(2) ? std::nullopt : std::optional(query.number(2)),
          query.optional_text(3),
          companions_of(*this, id),
          static_cast<Date::Source>(query.integer(4)),
          static_cast<int>(query.integer(5))};
}

std::string Gallery::picture_of(FaceId id) const {
  Sql query(*this, "SELECT jpeg FROM pictures WHERE face = ?", id);
  if (!query.step()) throw InputError("the gallery has no face {}", id);
  return query.text(0);
}

std::optional<MediaId> Gallery::media_at(const Path& path) const {
  return Sql(*this, "SELECT media FROM files WHERE path = ?", stored_path(path)).first();
}

void require_file(const Path& gallery) {
  if (gallery != kInMemory) return;
  throw InputError("a gallery in memory would be lost at once; name a file, such as ./{}", gallery);
}

}  // namespace facespan
