#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/face_reader.h"
#include "facespan/face/scores.h"

namespace SQLite {
class Database;
}

namespace facespan {

using PhotoId = std::int64_t;

// Enough to tell, without reading a file, that it has not changed.
struct FileStamp {
  Path path;  // Absolute.
  std::int64_t bytes = 0;
  std::int64_t modified = 0;

  bool operator==(const FileStamp&) const = default;
};

// A photo that was filed under a person. Only that person's face is kept, never a bystander's.
struct FiledPhoto {
  PhotoId id = 0;
  std::string person;
  std::string sha256;
  FileStamp file;
  int face_count = 0;  // With none, the photo is kept only so that it is not searched again.
  Face face;
  Vector embedding;
};

struct Person {
  std::string name;
  std::int64_t faces = 0;
};

// Every face of a gallery.
struct KnownFaces {
  std::vector<std::string> names;  // Of the people whom `faces` numbers, in natural order.
  LabelledEmbeddings faces;
  std::vector<PhotoId> photos;  // One for each face.
};

struct Forgotten {
  Person person;
  std::int64_t paths_cleared = 0;  // Of other people's photos, which spelt out the name.
};

// People and their faces, in one SQLite file. Each change is made whole or not at all, and several
// processes may use one file. Names that differ only in letter case are one name. For one thread
// at a time.
class Gallery {
 public:
  // Throws InputError if there is no gallery at `path`.
  explicit Gallery(const Path& path);

  // Makes one that only its owner can read, unless there is one.
  static Gallery open_or_create(const Path& path);

  // An empty one that has no file.
  static Gallery in_memory();

  Gallery(Gallery&&) noexcept;
  ~Gallery();

  // What filled it; nothing while it is empty.
  std::optional<EncoderIdentity> encoder() const;

  // Throws InputError if another encoder filled it.
  void check_encoder(const EncoderIdentity& identity) const;

  // A reader with the encoder that filled it. Throws InputError if `options` name another.
  FaceReader reader(ReaderOptions options = {}) const;

  std::vector<Person> people() const;  // Those with a face, in natural order.
  KnownFaces known_faces() const;

  // Without their faces and embeddings.
  std::vector<FiledPhoto> photos() const;

  // The embeddings of those photos of the person that show nobody else.
  std::vector<Vector> sole_faces_of(const std::string& name) const;

  // Adds `added`, whose embeddings come from `identity`, and removes `removed`. A photo that its
  // person has already is not added again, but takes the new file's place and time.
  void change(const EncoderIdentity& identity, std::span<const FiledPhoto> added,
              std::span<const PhotoId> removed);

  // Throws InputError, with the nearest name, if there is no such person.
  Person person(const std::string& name) const;

  // Leaves the person's name, photos and embeddings in no byte of the file.
  Forgotten forget(const std::string& name);

 private:
  Gallery();

  Path path_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace facespan
