#include "facespan/server/request.h"

#include <glib.h>

#include "facespan/pipeline/syntax.h"

namespace facespan::server {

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
  const bool is_count = value >= 0 && value < 1e15 && value == std::floor(value);
  if (!is_count) throw InputError("'{}' is '{:.40}', not a whole number from 0", name, text(name));
  return static_cast<std::int64_t>(value);
}

const Upload& Request::upload(const std::string& name) const {
  if (uploads.count(name) != 1) {
    throw InputError("send one photo as '{0}' in a form, as 'curl -F {0}=@a.jpg' does", name);
  }
  return uploads.find(name)->second;
}

Json Request::json() const {
  // No request has a list within a list, and copying a deep one would overflow the stack.
  return Json::parse(body, [](int depth, Json::parse_event_t, const Json& value) {
    // Converting a larger one to an id would be undefined.
    if (value.is_number_float() && std::abs(value.get<double>()) > 1e15) {
      throw InputError("a number in the JSON is too large");
    }
    if (depth > 2) throw InputError("the JSON is nested too deeply");
    return true;
  });
}

Path typed_path(std::string text) {
  if (text.size() > 1 && text.front() == text.back() &&
      (text.front() == '"' || text.front() == '\'')) {
    text = text.substr(1, text.size() - 2);
  }
  if (text.empty() || text.find('\0') != std::string::npos) throw InputError("name a folder");
  if (text == "~" || text.starts_with("~/")) text.replace(0, 1, g_get_home_dir());
  return std::filesystem::absolute(text).lexically_normal();
}

}  // namespace facespan::server
