#pragma once

// For this module's sources: TOML files that hold secrets, of which no error repeats a value.

#include <span>

#include "facespan/core/error.h"
#include "facespan/core/files.h"
#include "facespan/core/toml.h"

namespace facespan::server {

// `shape` ends the error "it is not TOML with ...".
toml::table parse_settings(std::string_view text, const Path& source, std::string_view shape);

// A field that is misspelt would be passed over. `owner` is as "a key".
void check_fields(const toml::table& table, std::span<const std::string> fields,
                  std::string_view owner);

std::string text_in(const toml::node* value, std::string_view name);  // It must not be empty.

// What `read` makes of a table. Its errors get the table's line.
template <class Read>
auto read_table(const toml::node& table, const Path& source, Read read) try {
  return read(*table.as_table());
} catch (const InputError& error) {
  throw InputError("{}, line {}: {}", source, table.source().begin.line, error.what());
}

}  // namespace facespan::server
