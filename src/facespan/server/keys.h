#pragma once

#include <optional>
#include <vector>

#include "facespan/core/files.h"

namespace facespan::server {

// Each of the first three may also do what those before it may. A monitor reads only the metrics,
// and a watcher only the events of cameras.
enum class Scope { kIdentify, kEnroll, kAdminister, kMonitor, kWatch };

std::string_view scope_name(Scope scope);
Scope scope_named(std::string_view name);  // Throws InputError.

// A lasting key, of which only the hash is kept.
struct Key {
  std::string sha256;
  Scope scope = Scope::kIdentify;
  Path gallery;               // Empty for the server's own.
  std::vector<Path> folders;  // Below which an administrator may name paths.
};

// The keys of a file, if one is named, and those of FACESPAN_KEYS, which holds the same TOML.
class KeyFile {
 public:
  explicit KeyFile(const Path& file);  // Throws InputError.

  const std::vector<Key>& keys() const { return keys_; }

  // Returns whether the file has changed. While it is wrong or gone, none of its keys counts, as
  // the change may have been meant to revoke any of them.
  bool read_again();

 private:
  Path file_;  // Empty if it cannot be read twice, as a pipe cannot.
  std::optional<std::string> text_;
  std::vector<Key> of_variable_;
  std::vector<Key> keys_;
};

// Adds a new key to the file, and returns its secret.
std::string add_key(const Path& file, Key key);

std::string random_secret();

}  // namespace facespan::server
