#include "facespan/data/cells.h"

#include <fmt/ranges.h>
#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "facespan/core/text.h"

namespace facespan {

bool means_no_value(const std::string& text) {
  static const std::vector<std::string> kMarks{"NaN", "nan", "NA", "N/A", "n/a", "#N/A", "NULL"};
  return std::ranges::count(kMarks, text) > 0 || (text.starts_with('#') && text.ends_with('!'));
}

bool is_blank(const std::string& text) {
  const std::string name = clean_name(text);
  return name.empty() || means_no_value(name);
}

std::optional<std::string> as_whole_number(const std::string& name) {
  double value = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), value);
  const bool is_float =
      error == std::errc() && *end == '\0' && name.find_first_of(".+") != std::string::npos;
  return is_float && value == std::round(value) ? std::optional(fmt::format("{:.0f}", value))
                                                : std::nullopt;
}

std::vector<std::string> listed_columns(const std::string& names) {
  std::vector<std::string> columns;
  std::istringstream stream(names);
  for (std::string name; std::getline(stream, name, ',');) columns.push_back(clean_name(name));
  return columns;
}

std::string category_of(const std::vector<std::string>& values) {
  return fmt::to_string(fmt::join(values, ", "));
}

std::string spelling_key(const std::string& name) {
  g_autofree gchar* plain = g_utf8_normalize(name.c_str(), -1, G_NORMALIZE_NFKC);
  std::string key = plain;
  if (key.ends_with('.')) key.pop_back();
  return g_utf8_strlen(key.c_str(), -1) == 1
             ? key
             : fold_case(key);  // Among handwritten letters, "a" is not "A".
}

const std::string& Spellings::of(const std::string& name) {
  return first_.try_emplace(spelling_key(name), name).first->second;
}

std::optional<float> strict_number(std::string_view text) {
  float value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const bool is_number = error == std::errc() && end == text.end() && std::isfinite(value);
  return is_number ? std::optional(value) : std::nullopt;
}

Path listed_path(const Path& folder, std::string text) {
  std::error_code unreachable;
  if (std::filesystem::exists(folder / text, unreachable)) return folder / text;
  g_autofree gchar* from_uri = g_filename_from_uri(text.c_str(), nullptr, nullptr);
  if (from_uri) return from_uri;
  std::ranges::replace(text, '\\', '/');
  for (const GNormalizeMode form : {G_NORMALIZE_NFC, G_NORMALIZE_NFD}) {
    g_autofree gchar* respelt = g_utf8_normalize(text.c_str(), -1, form);
    if (respelt && std::filesystem::exists(folder / respelt, unreachable)) return folder / respelt;
  }
  return folder / text;
}

}  // namespace facespan
