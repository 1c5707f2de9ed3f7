#include "facespan/server/settings_file.h"

#include "facespan/core/text.h"

namespace facespan::server {

toml::table parse_settings(std::string_view text, const Path& source, std::string_view shape) try {
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  throw InputError("{}, line {}: it is not TOML with {}", source, error.source().begin.line, shape);
}

void check_fields(const toml::table& table, std::span<const std::string> fields,
                  std::string_view owner) {
  for (const auto& [name, value] : table) {
    if (std::ranges::count(fields, name.str()) > 0) continue;
    const std::string hint = did_you_mean(name.str(), fields);
    throw InputError("{} has no '{}'{}", owner, name.str(),
                     hint.empty() ? fmt::format("; it has {}", fmt::join(fields, ", ")) : hint);
  }
}

std::string text_in(const toml::node* value, std::string_view name) {
  std::string text = value ? value->value_or(std::string()) : "";
  if (text.empty() || text.find('\0') != std::string::npos)
    throw InputError("'{}' must be a text in quotes", name);
  return text;
}

}  // namespace facespan::server
