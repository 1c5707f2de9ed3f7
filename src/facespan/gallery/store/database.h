#pragma once

// For this folder alone, which holds all the SQL: the gallery's file, and ways to ask it.

#include <SQLiteCpp/SQLiteCpp.h>

#include <memory>
#include <unordered_map>

#include "facespan/core/error.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

constexpr int kApplicationId = 0x4653504E;  // "FSPN"
constexpr int kLockWaitMilliseconds = 60'000;

struct Connection {
  using Statements = std::unordered_multimap<std::string, SQLite::Statement>;

  std::unique_ptr<SQLite::Database> database;
  Statements idle;  // By their text, as preparing one takes longer than running most.
};

Connection& connection_of(const Gallery& gallery);

// Opens a gallery's file, which must exist, gives an empty one its tables, and migrates one of an
// earlier format. Throws InputError if it is another kind of file, or of a later format.
void open_database(Gallery& gallery);

std::unique_ptr<SQLite::Database> open_memory_database();

// Makes an empty file that only its owner may read, unless there is a file already.
void create_private_file(const Path& path);

// A statement with its values bound. Views are bound as blobs, and empty optionals as NULL.
class Sql {
 public:
  template <class... Values>
  Sql(const Gallery& gallery, const std::string& text, const Values&... values)
      : idle_(connection_of(gallery).idle), node_(prepared(gallery, text)) {
    [[maybe_unused]] int index = 0;
    (put(++index, values), ...);
  }
  ~Sql();
  Sql(const Sql&) = delete;
  Sql& operator=(const Sql&) = delete;

  int run() { return node_.mapped().exec(); }  // Returns how many rows it changed.
  bool step() { return node_.mapped().executeStep(); }

  bool is_null(int column) const { return node_.mapped().isColumnNull(column); }
  std::int64_t integer(int column) const { return node_.mapped().getColumn(column).getInt64(); }
  double number(int column) const { return node_.mapped().getColumn(column).getDouble(); }
  float real(int column) const { return static_cast<float>(number(column)); }
  std::string text(int column) const { return node_.mapped().getColumn(column).getString(); }
  std::optional<std::string> optional_text(int column) const;
  std::optional<TimeSpan> span(int first) const;
  Box box(int first) const {
    return {real(first), real(first + 1), real(first + 2), real(first + 3)};
  }
  Eigen::Map<const Vector> floats(int column) const;  // Valid until the next step.

  // The first column of the first row, and of all rows.
  std::optional<std::int64_t> first();
  std::vector<std::int64_t> all();

  // What `read` makes of each row.
  template <class Read>
  auto rows(Read read) {
    std::vector<std::invoke_result_t<Read, const Sql&>> values;
    while (step()) values.push_back(read(*this));
    return values;
  }

 private:
  static Connection::Statements::node_type prepared(const Gallery& gallery,
                                                    const std::string& text);

  template <class Value>
  void put(int index, const Value& value) {
    SQLite::Statement& statement = node_.mapped();
    if constexpr (std::is_same_v<Value, std::string_view>) {
      statement.bind(index, value.data(), static_cast<int>(value.size()));
    } else if constexpr (std::is_same_v<Value, Path>) {
      statement.bind(index, value.native());
    } else if constexpr (std::is_enum_v<Value>) {
      statement.bind(index, static_cast<int>(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? put(index, *value) : statement.bind(index);
    } else {
      statement.bind(index, value);
    }
  }

  Connection::Statements& idle_;
  Connection::Statements::node_type node_;
};

template <class Values>
std::string_view as_blob(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

inline Path path_in(const Sql& row) { return row.text(0); }

// Of a column `path`, and the path ?1. '0' is the character after '/'.
inline const std::string kAtOrBelow =
    "(path = ?1 OR (path > rtrim(?1, '/') || '/' AND path < rtrim(?1, '/') || '0'))";

// Gives `take` each path of `table` that is at or below `root`. It reads a page at a time, so that
// it holds neither much memory nor a lock meanwhile.
void for_each_path(const Gallery& gallery, const std::string& table, const Path& root,
                   const std::function<void(const Path&)>& take);

// The order in which label_in() reads them.
inline const std::string kLabelColumns = "name, refused, state, cluster, pinned, confirmed";
Label label_in(const Sql& row, int first_column);

// Of `files` joined with `media`, as file_in() reads them from the start of a row.
inline const std::string kFileColumns = "path, bytes, modified, sha256, media, scanned, search";

struct StoredFile;
StoredFile file_in(const Sql& row);

// Of a row of `faces`: whether a user has labelled or enrolled it, or undoing an edit would.
inline const std::string kTouched =
    "(name IS NOT NULL OR refused IS NOT NULL OR state != 0 OR pinned OR filed_as IS NOT NULL OR "
    "EXISTS (SELECT 1 FROM former_labels WHERE face = faces.id))";

// Of a row of `media`: when it was taken. A date from outside its file beats the one inside.
inline const std::string kDate = "coalesce(date, taken)";

// The embeddings by the encoder in use, as a table of `face` and `vector`.
inline const std::string kEmbeddings =
    "(SELECT face, vector FROM embeddings WHERE +encoder = (SELECT id FROM encoders WHERE in_use))";

}  // namespace facespan
