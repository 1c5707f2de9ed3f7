#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/describe/encoder.h"
#include "facespan/media/video.h"

namespace facespan {

struct Connection;

using FaceId = std::int64_t;
using MediaId = std::int64_t;    // Of a photo or video, however many files hold it.
using ClusterId = std::int64_t;  // Zero is none.

inline const Path kDefaultGallery = "facespan.db";

// As in SQLite, the path of a new gallery that has no file.
inline const Path kInMemory = ":memory:";

enum class FaceState { kShown, kHidden, kNotAFace };

// All that users can change about a face.
struct Label {
  std::optional<std::string> name;
  std::vector<std::string> refused;  // The name_key() of each person who it is not.
  FaceState state = FaceState::kShown;
  ClusterId cluster = 0;   // Only while it has no name.
  bool pinned = false;     // A user made its cluster, so clustering leaves it be.
  bool confirmed = false;  // A user has stood by its name, so checks leave it be.

  bool refuses(const std::string& person) const;
  bool operator==(const Label&) const = default;
};

// Equal for the spellings of one name, which differ in letter case or in how accents are encoded.
std::string name_key(const std::string& name);

// A face in a photo, or one appearance in a video.
struct StoredFace {
  FaceId id = 0;
  MediaId media = 0;
  std::vector<Path> paths;  // Absolute. Several for copies, and none if its file was deleted.
  Face face;
  std::optional<TimeSpan> span;  // In a video.
  double time = 0;               // Of the frame in which `face` lies.
  Label label;
  std::string taken;       // As Date::text. Empty if nothing says.
  std::optional<int> age;  // In months, of the person whose name it has.
};

struct StoredMedia {
  MediaId id = 0;
  std::vector<Path> paths;
  cv::Size size;
  std::optional<double> seconds;     // Of a video.
  std::optional<std::string> taken;  // As Date::text, if anything says.
  std::vector<Path> companions;      // A photo's RAW file, or its Live Photo's clip.
  Date::Source taken_from = Date::Source::kExif;
  int turns = 0;  // Clockwise quarter turns by which a user has it shown. Boxes are not turned.
};

struct Person {
  std::string name;
  std::int64_t faces = 0;
  bool hidden = false;  // All their faces are.
  FaceId clearest = 0;
  std::string born;  // A year, a month or a day. Empty if nobody has said.
};

// Photos, videos, their faces and the faces' names, in one SQLite file. This class reads it;
// edits.h and a Recognizer change it, each change whole or not at all. Several processes may use
// one file. For one thread at a time.
class Gallery {
 public:
  // Throws InputError if there is no gallery at `path`.
  explicit Gallery(const Path& path);

  // Makes one that only its owner can read, unless there is one.
  static Gallery open_or_create(const Path& path);

  // What stands for one whose file is yet to be made. Whatever is written to it is lost.
  static Gallery empty_at(const Path& path);

  Gallery(Gallery&&) noexcept;
  ~Gallery();

  const Path& path() const { return path_; }
  bool is_in_memory() const { return path_ == kInMemory; }

  // What filled it; nothing while it has no face.
  std::optional<EncoderIdentity> encoder() const;

  // Throws InputError if another encoder filled it.
  void check_encoder(const EncoderIdentity& identity) const;

  // It differs from the last that this object gave if anyone has changed the gallery since.
  std::int64_t revision() const;

  std::vector<Person> people() const;  // In natural order.

  // The name as the gallery spells it, if it has that person.
  std::optional<std::string> spelling_of(const std::string& name) const;

  // Throws InputError, with the nearest name, if there is no such person.
  Person person(const std::string& name) const;

  std::vector<FaceId> faces_of(const std::string& name) const;
  std::vector<FaceId> faces_in(MediaId media) const;  // Less those that were called no face.
  std::vector<FaceId> named_faces() const;            // Each photo's together.

  bool has_face(FaceId id) const;

  // These throw InputError if there is none of that id.
  std::vector<StoredFace> faces(std::span<const FaceId> ids) const;
  StoredFace face(FaceId id) const { return faces({&id, 1}).front(); }
  StoredMedia media(MediaId id) const;
  std::string picture_of(FaceId id) const;  // A JPEG file of face_picture().

  std::optional<MediaId> media_at(const Path& path) const;

 private:
  friend Connection& connection_of(const Gallery& gallery);  // Only store/ knows that type.

  Path path_;
  std::unique_ptr<Connection> connection_;
};

// While it lives, other processes' changes wait, so what is read agrees. It is for reading only,
// and may nest.
class Snapshot {
 public:
  explicit Snapshot(const Gallery& gallery);
  ~Snapshot();
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

 private:
  Connection& connection_;
};

// Throws InputError for kInMemory, where what is added would be lost at once.
void require_file(const Path& gallery);

}  // namespace facespan
