#include "facespan/core/text.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "facespan/core/error.h"

namespace facespan {
namespace {

std::string take(gchar* text) {
  const std::unique_ptr<gchar, decltype(&g_free)> owner(text, g_free);
  return text;
}

std::string valid_utf8(std::string_view text) {
  return text.empty() ? "" : take(g_utf8_make_valid(text.data(), std::ssize(text)));
}

const GRegex* compiled(const char* pattern) {
  return g_regex_new(pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, nullptr);
}

std::string replaced_in(const std::string& text, const GRegex* pattern, const char* by) {
  return take(
      g_regex_replace_literal(pattern, text.c_str(), -1, 0, by, G_REGEX_MATCH_DEFAULT, nullptr));
}

// Removes and returns the leading run of digits, less its leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering natural_order(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    if (g_ascii_isdigit(left[0]) && g_ascii_isdigit(right[0])) {
      const std::string_view a = take_number(left);
      const std::string_view b = take_number(right);
      if (a != b) return std::pair(a.size(), a) <=> std::pair(b.size(), b);
    } else {
      const auto a = static_cast<unsigned char>(g_ascii_tolower(left[0]));
      const auto b = static_cast<unsigned char>(g_ascii_tolower(right[0]));
      if (a != b) return a <=> b;
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.size() <=> right.size();
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool natural_less(std::string_view left, std::string_view right) {
  const std::strong_ordering order = natural_order(left, right);
  return order == 0 ? left < right : order < 0;
}

bool is_utf8(std::string_view text) {
  return text.empty() || g_utf8_validate_len(text.data(), text.size(), nullptr) != 0;
}

std::string clean_name(std::string_view name) {
  if (!is_utf8(name)) {
    throw InputError("the name '{}' is not UTF-8 text; spell it in UTF-8 where it comes from",
                     printable(name));
  }
  // Soft hyphens, zero-width spaces and controls of direction come along with copied text. Joiners
  // and variation selectors are not among these: Persian, Indic scripts and emoji need them.
  static const GRegex* const kStrays =
      compiled(R"([\x{ad}\x{200b}\x{202a}-\x{202e}\x{2060}-\x{206f}\x{feff}])");
  // Braille's blank and Hangul's fillers look like spaces. What cannot be seen (DI, "default
  // ignorable") shapes nothing at the start of a word.
  static const GRegex* const kGaps =
      compiled(R"(^[\s\x{2800}\p{DI}]+|[\p{Z}\x{2800}\x{3164}\x{ffa0}][\p{Z}\x{2800}\p{DI}]*)");
  const std::string text = replaced_in(replaced_in(std::string(name), kStrays, ""), kGaps, " ");
  return take(g_strstrip(g_utf8_normalize(text.c_str(), -1, G_NORMALIZE_NFC)));
}

std::string fold_case(std::string_view text) {
  static const GRegex* const kUnseen = compiled(R"(\p{DI})");
  const std::string seen = replaced_in(valid_utf8(text), kUnseen, "");
  const std::string folded = take(g_utf8_casefold(seen.c_str(), -1));
  return take(g_utf8_normalize(folded.c_str(), -1, G_NORMALIZE_NFC));
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const gunichar letter = g_utf8_get_char_validated(text.data(), std::ssize(text));
    const bool is_valid = g_unichar_validate(letter) != 0;
    const std::size_t length = is_valid ? g_unichar_to_utf8(letter, nullptr) : 1;
    if (is_valid && !g_unichar_iscntrl(letter)) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", is_valid ? letter : static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(length);
  }
  return shown;
}

std::string shell_word(const std::string& text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char letter) {
    return g_ascii_isalnum(letter) || std::strchr("-_./:=,+@", letter) != nullptr;
  });
  return plain ? text : take(g_shell_quote(text.c_str()));
}

std::string did_you_mean(std::string_view word, std::span<const std::string> known) {
  const std::string wanted = fold_case(word);
  const auto distance = [&](const std::string& other) {
    return edit_distance(wanted, fold_case(other));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 1 + wanted.size() / 4) return "";
  return fmt::format("; did you mean '{}'?", *nearest);
}

double rounded(double value, double steps) { return std::round(value * steps) / steps; }

double significant(double value) { return std::stod(fmt::format("{:.6g}", value)); }

std::string counted(std::int64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

}  // namespace facespan
