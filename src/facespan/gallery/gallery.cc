#include "facespan/gallery/gallery.h"

#include <cctype>
#include <map>

#include "facespan/core/error.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/gallery/database.h"
#include "facespan/pipeline/model_reader.h"

namespace facespan {
namespace {

using SQLite::Statement;

std::string folded(const std::string& name) { return fold_case(clean_name(name)); }

template <class... Values>
Statement statement(const SQLite::Database& database, const char* sql, const Values&... values) {
  Statement result(database, sql);
  int index = 0;
  (result.bind(++index, values), ...);
  return result;
}

Eigen::Map<const Vector, Eigen::Unaligned> floats(const SQLite::Column& blob) {
  return {static_cast<const float*>(blob.getBlob()), blob.getBytes() / Index{sizeof(float)}};
}

void add_photo(const SQLite::Database& database, const FiledPhoto& photo) {
  const std::string key = folded(photo.person);
  const FileStamp& file = photo.file;
  statement(database, "INSERT OR IGNORE INTO people (name, folded_name) VALUES (?, ?)",
            clean_name(photo.person), key)
      .exec();
  Statement insert =
      statement(database,
                "INSERT INTO photos (person, sha256, path, bytes, modified, face_count) "
                "SELECT id, ?2, ?3, ?4, ?5, ?6 FROM people WHERE folded_name = ?1 "
                "ON CONFLICT DO UPDATE SET path = ?3, bytes = ?4, modified = ?5 RETURNING id",
                key, photo.sha256, file.path.native(), file.bytes, file.modified, photo.face_count);
  insert.executeStep();
  if (photo.embedding.size() == 0) return;

  const Box& box = photo.face.box;
  Statement face = statement(
      database,
      "INSERT INTO faces (photo, x, y, width, height, confidence, landmarks, embedding) "
      "SELECT ?1, ?, ?, ?, ?, ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM faces WHERE photo = ?1)",
      insert.getColumn(0).getInt64(), box.x, box.y, box.width, box.height, photo.face.confidence);
  face.bind(7, photo.face.landmarks.data(), sizeof photo.face.landmarks);
  face.bind(8, photo.embedding.data(), static_cast<int>(photo.embedding.size() * sizeof(float)));
  face.exec();
}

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

// A gallery that has lost its last person may be filled by any encoder.
constexpr const char* kTidy =
    "DELETE FROM people WHERE id NOT IN (SELECT person FROM photos);"
    "DELETE FROM encoder WHERE NOT EXISTS (SELECT 1 FROM people)";

}  // namespace

Gallery::Gallery(const Path& path) : path_(path) {
  if (!std::filesystem::exists(path)) {
    throw InputError(
        "there is no gallery at {}; make one with 'facespan enroll', or name another "
        "with --gallery",
        path);
  }
  database_ = open_database(path);
}

Gallery Gallery::open_or_create(const Path& path) {
  create_private_file(path);
  return Gallery(path);
}

Gallery Gallery::in_memory() {
  Gallery gallery;
  gallery.database_ = open_memory_database();
  return gallery;
}

Gallery::Gallery(Gallery&&) noexcept = default;
Gallery::Gallery() = default;
Gallery::~Gallery() = default;

std::optional<EncoderIdentity> Gallery::encoder() const {
  Statement query(*database_, "SELECT name, fingerprint FROM encoder");
  if (!query.executeStep()) return std::nullopt;
  return EncoderIdentity{query.getColumn(0).getString(), query.getColumn(1).getString()};
}

void Gallery::check_encoder(const EncoderIdentity& identity) const {
  const std::optional<EncoderIdentity> own = encoder();
  if (!own || own->fingerprint == identity.fingerprint) return;
  throw InputError(
      "{} was filled by the encoder {}, whose embeddings cannot be compared with those of {}; use "
      "that encoder, or enrol into another --gallery",
      path_, own->name, own->name == identity.name ? "this changed one" : identity.name);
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
  Statement query(*database_,
                  "SELECT name, count(*) FROM people JOIN photos ON person = people.id "
                  "JOIN faces ON photo = photos.id GROUP BY people.id");
  std::vector<Person> found;
  while (query.executeStep()) {
    found.push_back({query.getColumn(0).getString(), query.getColumn(1).getInt64()});
  }
  std::ranges::sort(found, natural_less, &Person::name);
  return found;
}

KnownFaces Gallery::known_faces() const {
  const SQLite::Transaction one_view(*database_);
  KnownFaces known;
  std::map<std::string, int> numbers;
  Index count = 0;
  for (const Person& person : people()) {
    numbers[person.name] = static_cast<int>(known.names.size());
    known.names.push_back(person.name);
    count += person.faces;
  }
  Statement query(*database_,
                  "SELECT name, photo, embedding FROM photos JOIN people ON person = people.id "
                  "JOIN faces ON photo = photos.id ORDER BY sha256, person");
  Matrix& embeddings = known.faces.embeddings;
  for (Index row = 0; query.executeStep(); ++row) {
    const auto embedding = floats(query.getColumn(2));
    if (row == 0) embeddings.resize(count, embedding.size());
    if (embedding.size() != embeddings.cols()) {
      throw InputError("the gallery {} is damaged: its embeddings differ in length", path_);
    }
    embeddings.row(row) = embedding;
    known.faces.people.push_back(numbers.at(query.getColumn(0).getString()));
    known.photos.push_back(query.getColumn(1).getInt64());
  }
  return known;
}

std::vector<FiledPhoto> Gallery::photos() const {
  Statement query(*database_,
                  "SELECT photos.id, name, sha256, path, bytes, modified, face_count "
                  "FROM photos JOIN people ON person = people.id");
  std::vector<FiledPhoto> found;
  while (query.executeStep()) {
    found.push_back({.id = query.getColumn(0).getInt64(),
                     .person = query.getColumn(1).getString(),
                     .sha256 = query.getColumn(2).getString(),
                     .file = {query.getColumn(3).getString(), query.getColumn(4).getInt64(),
                              query.getColumn(5).getInt64()},
                     .face_count = query.getColumn(6).getInt()});
  }
  return found;
}

std::vector<Vector> Gallery::sole_faces_of(const std::string& name) const {
  Statement query = statement(*database_,
                              "SELECT embedding FROM people JOIN photos ON person = people.id "
                              "JOIN faces ON photo = photos.id "
                              "WHERE folded_name = ? AND face_count = 1",
                              folded(name));
  std::vector<Vector> embeddings;
  while (query.executeStep()) embeddings.emplace_back(floats(query.getColumn(0)));
  return embeddings;
}

void Gallery::change(const EncoderIdentity& identity, std::span<const FiledPhoto> added,
                     std::span<const PhotoId> removed) {
  if (added.empty() && removed.empty()) return;
  try {
    SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
    check_encoder(identity);
    database_->exec("DELETE FROM encoder");
    statement(*database_, "INSERT INTO encoder VALUES (?, ?)", identity.name, identity.fingerprint)
        .exec();
    for (const FiledPhoto& photo : added) add_photo(*database_, photo);
    for (const PhotoId id : removed) {
      statement(*database_, "DELETE FROM photos WHERE id = ?", id).exec();
    }
    if (!removed.empty()) database_->exec(kTidy);
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    throw InputError("cannot write the gallery {}: {}", path_, error.what());
  }
}

Person Gallery::person(const std::string& name) const {
  Statement query =
      statement(*database_,
                "SELECT name, (SELECT count(*) FROM photos JOIN faces ON photo = "
                "photos.id WHERE person = people.id) FROM people WHERE folded_name = ?",
                folded(name));
  if (query.executeStep()) return {query.getColumn(0).getString(), query.getColumn(1).getInt64()};
  std::vector<std::string> names;
  for (const Person& other : people()) names.push_back(other.name);
  throw InputError("{} has nobody named '{}'{}", path_, name, did_you_mean(name, names));
}

Forgotten Gallery::forget(const std::string& name) {
  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  Forgotten forgotten{person(name)};
  statement(*database_, "DELETE FROM people WHERE folded_name = ?", folded(name)).exec();
  for (const FiledPhoto& photo : photos()) {
    if (!spells_out(photo.file.path, forgotten.person.name)) continue;
    forgotten.paths_cleared +=
        statement(*database_, "UPDATE photos SET path = '' WHERE id = ?", photo.id).exec();
  }
  database_->exec(kTidy);
  transaction.commit();
  // When pages split, SQLite can leave old copies of rows in their unused parts.
  database_->exec("VACUUM");
  return forgotten;
}

}  // namespace facespan
