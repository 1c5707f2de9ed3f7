#include "facespan/server/request.h"

#include <glib.h>

#include <set>

#include "facespan/core/stop.h"
#include "facespan/pipeline/syntax.h"
#include "facespan/server/callers.h"

namespace facespan::server {
namespace {

bool may_name(const Caller& caller, const Path& path) {
  if (!caller.folders) return true;
  std::error_code error;
  const Path real = std::filesystem::weakly_canonical(path, error);
  // What is a link still, leads to nothing yet, and could be written through.
  if (error || std::filesystem::is_symlink(real, error)) return false;
  return std::ranges::any_of(*caller.folders,
                             [&](const Path& folder) { return lies_within(real, folder); });
}

}  // namespace

const std::string& Request::text(const std::string& name) const {
  if (!has(name)) throw InputError("the request lacks '{}'", name);
  return fields.at(name);
}

std::optional<double> Request::number(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const double value = to_number(text(name));
  if (std::isnan(value)) throw InputError("'{}' is '{:.40}', not a number", name, text(name));
  return value;
}

std::int64_t Request::count(const std::string& name, std::optional<std::int64_t> if_absent) const {
  if (if_absent && !has(name)) return *if_absent;
  const double value = to_number(text(name));
  const bool is_count = value >= 0 && value < 9e15 && value == std::floor(value);
  if (!is_count) throw InputError("'{}' is '{:.40}', not a whole number from 0", name, text(name));
  return static_cast<std::int64_t>(value);
}

bool Request::flag(const std::string& name) const {
  // The last two are what Python's clients make of a bool.
  for (const auto& [word, value] :
       {std::pair{"true", true}, {"false", false}, {"True", true}, {"False", false}}) {
    if (has(name) && text(name) == word) return value;
  }
  return count(name, 0) > 0;
}

Json Request::json() const {
  // Copying a deep document would overflow the stack.
  return Json::parse(body, [](int depth, Json::parse_event_t, const Json& value) {
    // Converting a larger one to an id would be undefined.
    if (value.is_number_float() && std::abs(value.get<double>()) > 1e15) {
      throw InputError("a number in the JSON is too large");
    }
    if (depth > 5) throw InputError("the JSON is nested too deeply");
    return true;
  });
}

Path Request::path(std::string text) const {
  if (text.size() > 1 && text.front() == text.back() &&
      (text.front() == '"' || text.front() == '\'')) {
    text = text.substr(1, text.size() - 2);
  }
  if (text.empty() || text.find('\0') != std::string::npos) throw InputError("name a folder");
  const std::optional<std::vector<Path>>& folders = caller->folders;
  if (folders && folders->empty())
    throw Forbidden("this key has no folders, so it may name no path");
  const Path home = folders ? folders->front() : Path(g_get_home_dir());
  if (text == "~" || text.starts_with("~/")) text.replace(0, 1, home.native());
  Path path = (folders ? home / text : std::filesystem::absolute(text)).lexically_normal();
  if (!may_name(*caller, path))
    throw Forbidden("this key may name only paths below {}", fmt::join(*folders, ", "));
  return path;
}

void check_links(const Caller& caller, const Path& path) {
  namespace fs = std::filesystem;
  if (!caller.folders) return;
  std::set<Path> followed;
  for (std::vector<Path> left{path}; !left.empty();) {
    std::error_code unreadable;
    const fs::recursive_directory_iterator entries(
        left.back(), fs::directory_options::skip_permission_denied, unreadable);
    left.pop_back();
    for (const fs::directory_entry& entry : entries) {
      throw_if_stopped();
      if (!entry.is_symlink(unreadable)) continue;
      if (!may_name(caller, entry))
        throw Forbidden("{} is a link that leads out of this key's folders", entry.path());
      if (followed.insert(fs::canonical(entry, unreadable)).second) left.push_back(entry);
    }
  }
}

}  // namespace facespan::server
