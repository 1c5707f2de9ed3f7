// Taking keywords out of the places in which they were kept before XMP, and often still are.

#include <fmt/ranges.h>
#include <glib.h>

#include <ranges>
#include <vector>

#include "facespan/core/text.h"
#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan {
namespace {

// Empty if it is not in that encoding.
std::string recoded(std::string_view text, const char* from, const char* to) {
  gsize size = 0;
  g_autofree gchar* result =
      g_convert(text.data(), std::ssize(text), to, from, nullptr, &size, nullptr);
  return result == nullptr ? "" : std::string(result, size);
}

// What `kept_of` leaves of each part, between the same separators.
std::string mapped_parts(const std::string& text, char separator,
                         const std::function<std::string(const std::string&)>& kept_of) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (parts.emplace_back(kept_of({part.begin(), part.end()})).empty()) parts.pop_back();
  }
  return fmt::to_string(fmt::join(parts, {&separator, 1}));
}

}  // namespace

std::string keywords_without(const std::string& keywords, const KeywordTest& is_dropped) {
  const auto kept_of = [&](const std::string& part) { return is_dropped(part) ? "" : part; };
  // A name may hold a comma.
  return mapped_parts(keywords, ';',
                      [&](auto& part) { return mapped_parts(kept_of(part), ',', kept_of); });
}

namespace metadata {

std::string windows_keywords_without(std::string_view utf16, const KeywordTest& is_dropped) {
  if (utf16.empty()) return "";
  const std::string text = recoded(utf16, "UTF-16LE", "UTF-8");
  std::string kept =
      recoded(keywords_without(text.substr(0, text.find('\0')), is_dropped), "UTF-8", "UTF-16LE");
  kept.resize(utf16.size());
  return kept;
}

std::string iptc_without(std::string_view iptc, const KeywordTest& is_dropped) {
  std::string kept;
  // A record is a marker, two bytes that say what it is, the length of its value, and the value.
  for (std::string_view rest = iptc; rest.starts_with('\x1C');) {
    std::size_t head = 5;
    std::size_t size = number_at(rest, 3, 2);
    if (size >= 0x8000) {  // Then it is the length of the length.
      head += size - 0x8000;
      size = number_at(rest, 5, static_cast<int>(size - 0x8000));
    }
    const std::string value(slice(rest, head, size));
    const bool is_keyword = rest.starts_with("\x1C\x02\x19");
    if (!is_keyword || !is_dropped(is_utf8(value) ? value : recoded(value, "CP1252", "UTF-8")))
      kept += rest.substr(0, head + size);
    rest.remove_prefix(head + size);
  }
  kept.resize(iptc.size());
  return kept;
}

std::string photoshop_resources_without(std::string resources, const KeywordTest& is_dropped) {
  constexpr std::size_t kIptc = 0x404;
  constexpr std::size_t kIptcDigest = 0x425;
  const auto even = [](std::size_t size) { return size + size % 2; };
  std::string_view iptc;
  std::string_view digest;
  // A resource is a signature, an id, a name after its length, and its data after their length.
  for (std::size_t at = 0; at + 12 <= resources.size() && resources[at] != '\0';) {
    const std::size_t id = number_at(resources, at + 4, 2);
    at += 6 + even(1 + number_at(resources, at + 6, 1));
    const std::string_view data = slice(resources, at + 4, number_at(resources, at, 4));
    if (id == kIptc) iptc = data;
    if (id == kIptcDigest) digest = data;
    at += 4 + even(data.size());
  }
  const std::string kept = iptc_without(iptc, is_dropped);
  if (kept == iptc) return resources;
  overwrite(resources, iptc, kept);
  if (digest.empty()) return resources;

  // With a stale digest, readers would take the IPTC to be newer than the XMP.
  g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(md5, reinterpret_cast<const guchar*>(kept.data()), std::ssize(kept));
  gsize size = 16;
  std::string sum(size, '\0');
  g_checksum_get_digest(md5, reinterpret_cast<guint8*>(sum.data()), &size);
  overwrite(resources, digest, sum);
  return resources;
}

}  // namespace metadata
}  // namespace facespan
