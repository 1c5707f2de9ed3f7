#include "facespan/gallery/gallery.h"

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/gallery/records.h"
#include "facespan/pipeline/model_reader.h"

namespace facespan {
namespace {

// With max(), SQLite takes the plain columns from the row that has the maximum.
const std::string kPeople =
    "SELECT name, count(*), sum(state = 0) = 0, id, max(quality) FROM faces WHERE name_key ";

Person person_in(const Sql& row) {
  return {row.text(0), row.integer(1), row.integer(2) != 0, row.integer(3)};
}

constexpr const char* kPaths = "SELECT path FROM files WHERE media = ? ORDER BY path";

// Less those out of reach, if a copy is in reach.
std::vector<Path> paths_in(Sql& query) {
  std::vector<Path> paths;
  while (query.executeStep()) paths.emplace_back(query.text(0));
  const auto is_missing = [](const Path& path) {
    std::error_code unreachable;
    return !std::filesystem::exists(path, unreachable);
  };
  if (paths.size() > 1 && !std::ranges::all_of(paths, is_missing)) std::erase_if(paths, is_missing);
  return paths;
}

}  // namespace

std::string name_key(const std::string& name) { return fold_case(clean_name(name)); }

bool Label::refuses(const std::string& person) const {
  return !refused.empty() && std::ranges::count(refused, name_key(person)) > 0;
}

Gallery::Gallery(const Path& path) : path_(path) {
  if (!is_in_memory() && !std::filesystem::exists(path)) {
    throw InputError(
        "there is no gallery at {}; make one with 'facespan enroll' or 'facespan scan', or name "
        "another with --gallery",
        path);
  }
  database_ = is_in_memory() ? open_memory_database() : open_database(path);
}

Gallery Gallery::open_or_create(const Path& path) {
  if (path != kInMemory) create_private_file(path);
  return Gallery(path);
}

Gallery::Gallery(Gallery&&) noexcept = default;
Gallery::~Gallery() = default;

std::optional<EncoderIdentity> Gallery::encoder() const {
  Sql query(*this,
            "SELECT name, fingerprint FROM encoders WHERE in_use AND EXISTS (SELECT 1 FROM faces)");
  if (!query.executeStep()) return std::nullopt;
  return EncoderIdentity{query.text(0), query.text(1)};
}

void Gallery::check_encoder(const EncoderIdentity& identity) const {
  const std::optional<EncoderIdentity> own = encoder();
  if (!own || own->fingerprint == identity.fingerprint) return;
  throw InputError(
      "{} was filled by the encoder {}, whose embeddings cannot be compared with those of {}; use "
      "that encoder, or change the gallery over with 'facespan reembed --encoder {}'",
      path_, own->name, own->name == identity.name ? "this changed one" : identity.name,
      shell_word(identity.name));
}

FaceReader Gallery::reader(ReaderOptions options) const {
  if (const auto own = encoder(); own && options.encoder_name().empty()) {
    note("Using the encoder that filled {}: {}", path_, own->name);
    options.encoder = own->name;
  }
  // The encoder first, so that a wrong one is refused before any detector is downloaded.
  return open_reader(options, [&](const Encoder& chosen) { check_encoder(chosen.identity()); });
}

std::vector<Person> Gallery::people() const {
  std::vector<Person> found;
  for (Sql query(*this, kPeople + "IS NOT NULL GROUP BY name_key"); query.executeStep();) {
    found.push_back(person_in(query));
  }
  std::ranges::sort(found, natural_less, &Person::name);
  return found;
}

std::optional<std::string> Gallery::spelling_of(const std::string& name) const {
  Sql query(*this, "SELECT name FROM faces WHERE name_key = ? LIMIT 1", name_key(name));
  return query.executeStep() ? std::optional(query.text(0)) : std::nullopt;
}

Person Gallery::person(const std::string& name) const {
  if (Sql query(*this, kPeople + "= ? GROUP BY name_key", name_key(name)); query.executeStep()) {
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

std::vector<StoredFace> Gallery::faces(std::span<const FaceId> ids) const {
  const Snapshot snapshot(*this);
  Sql query(*this,
            "SELECT media, x, y, width, height, confidence, landmarks, quality, time, start, end, "
            "sharpness, " +
                kLabelColumns + " FROM faces WHERE id = ?");
  Sql paths(*this, kPaths);
  std::vector<StoredFace> found;
  for (const FaceId id : ids) {
    if (!query.with(id).executeStep()) throw InputError("the gallery has no face {}", id);
    StoredFace face{.id = id,
                    .media = query.integer(0),
                    .paths = paths_in(paths.with(query.integer(0))),
                    .face = {query.box(1), query.real(5), {}, {query.real(7)}},
                    .time = query.getColumn(8).getDouble(),
                    .label = label_in(query, 12)};
    if (!query.isColumnNull(11)) face.face.quality.sharpness = query.real(11);
    const auto points = query.floats(6);
    for (Index i = 0; i < std::min<Index>(points.size() / 2, 5); ++i) {
      face.face.landmarks[i] = {points(2 * i), points(2 * i + 1)};
    }
    if (!query.isColumnNull(9)) {
      face.span = {query.getColumn(9).getDouble(), query.getColumn(10).getDouble()};
    }
    found.push_back(std::move(face));
  }
  return found;
}

StoredMedia Gallery::media(MediaId id) const {
  Sql query(*this, "SELECT width, height, seconds FROM media WHERE id = ?", id);
  if (!query.executeStep()) throw InputError("the gallery has no photo or video {}", id);
  Sql paths(*this, kPaths, id);
  return {id, paths_in(paths), cv::Size(query.integer(0), query.integer(1)),
          query.isColumnNull(2) ? std::nullopt : std::optional(query.getColumn(2).getDouble())};
}

std::string Gallery::picture_of(FaceId id) const {
  Sql query(*this, "SELECT jpeg FROM pictures WHERE face = ?", id);
  if (!query.executeStep()) throw InputError("the gallery has no face {}", id);
  return query.text(0);
}

std::optional<MediaId> Gallery::media_at(const Path& path) const {
  return Sql(*this, "SELECT media FROM files WHERE path = ?", stored_path(path).native()).first();
}

void require_file(const Path& gallery) {
  if (gallery != kInMemory) return;
  throw InputError("a gallery in memory would be lost at once; name a file, such as ./{}", gallery);
}

FaceReader reader_for(const Path& path, const ReaderOptions& options) {
  require_file(path);
  return std::filesystem::exists(path) ? Gallery(path).reader(options) : open_reader(options);
}

}  // namespace facespan
