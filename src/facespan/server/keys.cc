#include "facespan/server/keys.h"

#include <openssl/rand.h>

#include <set>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/folder_lock.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/server/settings_file.h"

namespace facespan::server {
namespace {

const std::vector<std::string> kScopeNames{"identify", "enroll", "administer", "monitor", "watch"};

void check_key(const Key& key) {
  if (key.sha256.size() != 64 ||
      key.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw InputError("'sha256' must be the 64 digits of the key's hash, and not the key");
  if (!key.folders.empty() && key.scope != Scope::kAdminister)
    throw InputError("only a key with the scope administer has folders");
  if (!key.gallery.empty() && key.scope == Scope::kMonitor)
    throw InputError("a key with the scope monitor has no gallery");
  for (const Path& folder : key.folders) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error))
      throw InputError("there is no folder {}", folder);
  }
}

Key key_in(const toml::table& entry, const Path& base) {
  check_fields(entry, std::vector<std::string>{"sha256", "scope", "gallery", "folders"}, "a key");
  Key key{fold_case(text_in(entry.get("sha256"), "sha256")),
          scope_named(text_in(entry.get("scope"), "scope"))};
  if (entry.contains("gallery")) key.gallery = base / text_in(entry.get("gallery"), "gallery");
  if (entry.contains("folders")) {
    if (!entry["folders"].is_array()) throw InputError("'folders' must be a list");
    for (const toml::node& folder : *entry["folders"].as_array())
      key.folders.push_back(base / text_in(&folder, "folders"));
  }
  check_key(key);
  for (Path& folder : key.folders) folder = std::filesystem::canonical(folder);
  return key;
}

// Paths in it start from `base`.
std::vector<Key> parse_keys(std::string_view text, const Path& source, const Path& base) {
  const toml::table document = parse_settings(text, source, "a [[key]] for each key");
  if (document.empty()) return {};
  if (document.size() != 1 || !document["key"].is_array_of_tables())
    throw InputError("{} must have a [[key]] for each key, and nothing else", source);
  std::vector<Key> keys;
  for (const toml::node& entry : *document["key"].as_array()) {
    keys.push_back(
        read_table(entry, source, [&](const toml::table& table) { return key_in(table, base); }));
  }
  return keys;
}

std::vector<Key> keys_in_file(std::string_view text, const Path& file) {
  return parse_keys(text, file, std::filesystem::absolute(file).parent_path());
}

std::vector<Key> joined(std::vector<Key> keys, const std::vector<Key>& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  std::set<std::string> hashes;
  for (const Key& key : keys) {
    if (!hashes.insert(key.sha256).second)
      throw InputError("the key {:.8} is listed twice", key.sha256);
  }
  return keys;
}

}  // namespace

std::string_view scope_name(Scope scope) { return kScopeNames[static_cast<int>(scope)]; }

Scope scope_named(std::string_view name) {
  const std::string folded = fold_case(name);
  const auto found = std::ranges::find(kScopeNames, folded == "enrol" ? "enroll" : folded);
  if (found != kScopeNames.end()) return static_cast<Scope>(found - kScopeNames.begin());
  throw InputError("there is no scope '{}'; the scopes are {}", name, fmt::join(kScopeNames, ", "));
}

KeyFile::KeyFile(const Path& file) {
  if (const char* text = std::getenv("FACESPAN_KEYS"))
    of_variable_ = parse_keys(text, "FACESPAN_KEYS", std::filesystem::current_path());
  if (!file.empty()) text_ = read_file(file);
  const std::vector<Key> own = text_ ? keys_in_file(*text_, file) : std::vector<Key>();
  if (text_ && own.empty()) throw InputError("{} has no key in it", file);
  keys_ = joined(own, of_variable_);
  if (std::filesystem::is_regular_file(file)) file_ = std::filesystem::absolute(file);
}

// Its time would be too coarse to tell two edits apart, and the file is small.
bool KeyFile::read_again() {
  if (file_.empty()) return false;
  std::optional<std::string> text;
  try {
    text = read_file(file_);
    if (text == text_) return false;
    keys_ = joined(keys_in_file(*text, file_), of_variable_);
  } catch (const InputError& error) {
    if (text == text_) return false;
    note("{}. Until that is mended, no key of the file works", error.what());
    keys_ = of_variable_;
  }
  text_ = std::move(text);
  return true;
}

std::string add_key(const Path& file, Key key) {
  const std::string secret = random_secret();
  key.sha256 = sha256(secret);
  check_key(key);
  const auto from_anywhere = [](const Path& path) {
    return std::filesystem::absolute(path).lexically_normal().native();
  };
  toml::table entry{{"sha256", key.sha256}, {"scope", scope_name(key.scope)}};
  if (!key.gallery.empty()) entry.insert("gallery", from_anywhere(key.gallery));
  toml::array folders;
  for (const Path& folder : key.folders) folders.push_back(from_anywhere(folder));
  if (!folders.empty()) entry.insert("folders", folders);

  make_folder(file.parent_path());
  const FolderLock lock(FolderLock::folder_of(file));
  std::ostringstream text;
  if (std::filesystem::exists(file)) text << read_file(file) << '\n';
  text << "[[key]]\n" << entry << '\n';
  keys_in_file(text.view(), file);  // So that no other kind of file is added to.
  write_file(file, text.view());
  return secret;
}

std::string random_secret() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace facespan::server
