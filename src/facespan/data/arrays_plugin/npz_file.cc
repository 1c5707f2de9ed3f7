// A .npz file is a zip archive of .npy files, whose form numpy.lib.format documents.

#include <glib.h>
#include <zip.h>

#include <map>
#include <memory>
#include <optional>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/progress.h"
#include "facespan/data/arrays_plugin/readers.h"

namespace facespan {
namespace {

// By NumPy's letter for the kind and the size in bytes.
Array::Decoder decoder_for(const std::string& type) {
  static const std::map<std::string, Array::Decoder> kDecoders{
      {"f8", decode_as<double>},        {"f4", decode_as<float>},
      {"b1", decode_as<std::uint8_t>},  {"i1", decode_as<std::int8_t>},
      {"u1", decode_as<std::uint8_t>},  {"i2", decode_as<std::int16_t>},
      {"u2", decode_as<std::uint16_t>}, {"i4", decode_as<std::int32_t>},
      {"u4", decode_as<std::uint32_t>}, {"i8", decode_as<std::int64_t>},
      {"u8", decode_as<std::uint64_t>}};
  const auto found = kDecoders.find(type);
  return found == kDecoders.end() ? nullptr : found->second;
}

// What stands in `header` between `start` and the next `end`; empty if nothing does.
std::string between(std::string_view header, std::string_view start, char end) {
  const std::size_t at = header.find(start);
  if (at == std::string_view::npos) return "";
  header.remove_prefix(at + start.size());
  return std::string(header.substr(0, header.find(end)));
}

// Texts are padded with zeros to one width, in bytes or in UTF-32.
std::string text_of(std::string_view item, bool is_utf32) {
  if (!is_utf32) return std::string(item.substr(0, item.find('\0')));
  std::vector<gunichar> letters(item.size() / 4 + 1);
  std::memcpy(letters.data(), item.data(), item.size());
  g_autofree gchar* text = g_ucs4_to_utf8(letters.data(), -1, nullptr, nullptr, nullptr);
  return text ? text : "";
}

std::optional<Array> parse_npy(const Path& path, std::string name, std::string bytes) {
  const auto damaged = [&] { return InputError("cannot read {}: '{}' is damaged", path, name); };
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) throw damaged();
  const auto start =
      static_cast<std::size_t>(bytes[6] == 1 ? 10 + decode_as<std::uint16_t>(&bytes[8], 0)
                                             : 12 + decode_as<std::uint32_t>(&bytes[8], 0));
  const std::string header = bytes.substr(0, start);
  bytes.erase(0, start);

  const std::string type = between(header, "'descr': '", '\'');  // Such as "<f4" or "<U12".
  Array array{.name = name, .column_major = between(header, "'fortran_order': ", ',') == "True"};
  const bool is_utf32 = type.starts_with("<U");
  if (type.starts_with('<') || type.starts_with('|')) array.decoder = decoder_for(type.substr(1));
  if (!array.decoder && !is_utf32 && !type.starts_with("|S")) {
    note(
        "Left out '{}' of {}, which is of NumPy's type '{}'; convert it with astype(str) or "
        "astype(float).",
        name, path, type);
    return std::nullopt;
  }
  Index item_size = 0;
  std::istringstream(type.substr(2)) >> item_size;
  auto expected = static_cast<double>(item_size) * (is_utf32 ? 4 : 1);
  std::istringstream extents(between(header, "'shape': (", ')'));
  for (Index extent = 0; extents >> extent; extents.ignore()) {
    if (extent <= 0) return std::nullopt;
    array.shape.push_back(extent);
    expected *= static_cast<double>(extent);
  }
  if (bytes.empty() || expected != static_cast<double>(bytes.size())) throw damaged();

  if (array.decoder) {
    array.bytes = std::move(bytes);
    return array;
  }
  const std::size_t step = bytes.size() / array.size();
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    array.texts.push_back(text_of(std::string_view(bytes).substr(at, step), is_utf32));
  }
  return array;
}

std::string unpack(const Path& path, zip_t* archive, const zip_stat_t& entry) {
  if (entry.size > kMaxArrayBytes) {
    throw InputError("'{}' in {} is past the limit of {} GB", entry.name, path,
                     kMaxArrayBytes >> 30U);
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, entry.index, 0), zip_fclose);
  std::string bytes;
  bytes.reserve(entry.size);  // Takes no memory until it is filled, as the size is only a claim.
  std::array<char, 1 << 16> piece{};
  zip_int64_t count = -1;
  // Reading to the end is what makes libzip compare the checksum.
  while (file && bytes.size() <= entry.size &&
         (count = zip_fread(file.get(), piece.data(), piece.size())) > 0) {
    bytes.append(piece.data(), count);
  }
  if (count != 0 || bytes.size() != entry.size) {
    throw InputError("cannot read {}: '{}' is damaged", path, entry.name);
  }
  return bytes;
}

}  // namespace

std::vector<Array> read_npz(const Path& path) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive)
    throw InputError("cannot read {}: it is not a NumPy .npz file, or is cut short", path);
  std::vector<Array> arrays;
  zip_stat_t entry;
  for (zip_uint64_t i = 0; zip_stat_index(archive.get(), i, 0, &entry) == 0; ++i) {
    const Path name = entry.name;
    if (name.extension() != ".npy") continue;
    if (auto array = parse_npy(path, name.stem(), unpack(path, archive.get(), entry))) {
      arrays.push_back(std::move(*array));
    }
  }
  return arrays;
}

extern "C" const void* facespan_arrays_plugin() {
  static const ArraysPlugin table{read_mat, read_npz};
  return &table;
}

}  // namespace facespan
