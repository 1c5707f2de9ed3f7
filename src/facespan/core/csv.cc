#include "facespan/core/csv.h"

#include <glib.h>

#include <charconv>

#include "facespan/core/text.h"

namespace facespan {
namespace {

// Also with apostrophes before it, so that unguarded() never takes one of the user's own.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

bool is_number(std::string_view text) {
  double number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end();
}

std::string cell_of(std::string text) {
  if (!is_utf8(text)) text = printable(text);  // One such cell makes readers refuse the file.
  if (looks_like_formula(text) && !is_number(text)) text.insert(0, "'");
  if (text.find_first_of(",;\t|\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string csv_row(std::span<const std::string> cells) {
  std::string row;
  for (const std::string& cell : cells) row += cell_of(cell) + ',';
  if (!row.empty()) row.pop_back();
  return row + '\n';
}

std::string path_cell(const Path& path) {
  if (is_utf8(path.native())) return path;
  g_autofree gchar* uri = g_filename_to_uri(path.c_str(), nullptr, nullptr);
  return uri ? uri : path.native();
}

std::string unguarded(const std::string& cell) {
  return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace facespan
