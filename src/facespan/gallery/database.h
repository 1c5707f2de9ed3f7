#pragma once

// For this module's sources: the gallery's file, its tables, and ways to ask them.

#include <SQLiteCpp/SQLiteCpp.h>

#include <memory>

#include "facespan/core/error.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

// Opens a gallery's file, which must exist, gives an empty one its tables, and migrates one of an
// earlier format. Throws InputError if it is another kind of file, or of a later format.
std::unique_ptr<SQLite::Database> open_database(const Path& path);

std::unique_ptr<SQLite::Database> open_memory_database();

// Makes an empty file that only its owner may read, unless there is a file already.
void create_private_file(const Path& path);

// A statement with its values bound. Views are bound as blobs, and empty optionals as NULL.
class Sql : public SQLite::Statement {
 public:
  template <class... Values>
  Sql(const Gallery& gallery, const std::string& text, const Values&... values)
      : Statement(gallery.database(), text) {
    with(values...);
  }

  // Starts it again with other values.
  template <class... Values>
  Sql& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (put(++index, values), ...);
    return *this;
  }

  std::int64_t integer(int column) const { return getColumn(column).getInt64(); }
  float real(int column) const { return static_cast<float>(getColumn(column).getDouble()); }
  std::string text(int column) const { return getColumn(column).getString(); }
  Box box(int first) const {
    return {real(first), real(first + 1), real(first + 2), real(first + 3)};
  }

  // Valid until the next step.
  Eigen::Map<const Vector, Eigen::Unaligned> floats(int column) const;

  // The first column of the first row, and of all rows.
  std::optional<std::int64_t> first();
  std::vector<std::int64_t> all();

 private:
  template <class Value>
  void put(int index, const Value& value) {
    if constexpr (std::is_same_v<Value, std::string_view>) {
      bind(index, value.data(), static_cast<int>(value.size()));
    } else if constexpr (std::is_enum_v<Value>) {
      bind(index, static_cast<int>(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? put(index, *value) : bind(index);
    } else {
      bind(index, value);
    }
  }
};

template <class Values>
std::string_view as_blob(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

// Writes it anew, as SQLite can leave old copies of rows in the unused parts of pages. Throws
// SQLite::Exception.
void rewrite_file(Gallery& gallery);

// Makes the changes of `change` whole or not at all. Throws InputError if they cannot be written.
void transact(Gallery& gallery, const std::function<void()>& change);

// Of a column `path`, and the path ?1. '0' is the character after '/'.
inline const std::string kAtOrBelow =
    "(path = ?1 OR (path > rtrim(?1, '/') || '/' AND path < rtrim(?1, '/') || '0'))";

// The embeddings by the encoder in use, as a table of `face` and `vector`.
inline const std::string kEmbeddings =
    "(SELECT face, vector FROM embeddings WHERE +encoder = (SELECT id FROM encoders WHERE in_use))";

}  // namespace facespan
