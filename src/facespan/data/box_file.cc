#include "facespan/data/box_file.h"

#include <glib.h>

#include <pugixml.hpp>
#include <set>

#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/data/csv_file.h"
#include "facespan/media/output_folder.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// By the name that the file gives.
using Boxes = std::map<std::string, BoxedPhoto, decltype(&natural_less)>;

BoxedPhoto& photo_named(Boxes& photos, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return photos[name];
}

void read_xml(const Path& file, Boxes& photos) {
  pugi::xml_document document;
  if (const auto result = document.load_file(file.c_str()); !result) {
    throw InputError("cannot read {}: {}", file, result.description());
  }
  for (const pugi::xml_node image : document.child("dataset").child("images").children("image")) {
    BoxedPhoto& photo = photo_named(photos, image.attribute("file").value());
    for (const pugi::xml_node node : image.children("box")) {
      const auto number = [&](const char* name) {
        return strict_number(node.attribute(name).value()).value_or(NAN);
      };
      const Box box(number("left"), number("top"), number("width"), number("height"));
      const bool sound = std::isfinite(box.x + box.y) && box.width >= 1 && box.height >= 1;
      if (!sound) {
        throw InputError("{}: a box of {} lacks a left, top, width or height", file,
                         image.attribute("file").value());
      }
      (node.attribute("ignore").as_bool() ? photo.ignored : photo.boxes).push_back(box);
    }
  }
}

std::string_view trimmed(std::string_view text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

// The name and the corners, which are read from the right, since a name may hold anything.
std::optional<std::pair<std::string, Box>> parse_line(std::string_view line) {
  const bool comma_is_decimal = line.find_first_of(";\t") != std::string_view::npos;
  const std::string_view marks = comma_is_decimal ? " \t;|\"" : " ,|\"";
  std::array<float, 4> corners{};
  for (float& corner : corners | std::views::reverse) {
    line = trimmed(line, marks);
    const std::size_t start = line.find_last_of(marks) + 1;
    std::string word(line.substr(start));
    std::ranges::replace(word, ',', '.');
    corner = strict_number(word).value_or(NAN);
    if (start == 0 || std::isnan(corner)) return std::nullopt;
    line = line.substr(0, start);
  }
  return std::pair(std::string(trimmed(line, marks)),
                   Box(corners[0], corners[1], corners[2] - corners[0], corners[3] - corners[1]));
}

// Whether a heading speaks of sizes or centres, or has the corners' numbers in another order.
bool names_other_columns(const std::string& heading) {
  return g_regex_match_simple(
      R"(width|cent|\b(w|cx|xc)\b|x_?(max|2)\W+y_?(min|1)|x_?1\W+y_?0|right\W+top|top\W+(left|right|bottom)|y_?(min|0|1)\W+x_?(min|0)|y_?1\W+x_?1\W+y)",
      heading.c_str(), G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
}

void read_lines(const Path& file, Boxes& photos) {
  LineReader lines(file);
  for (std::string line; lines.next(line);) {
    if (trimmed(line, " \t,;|\"").empty() || line.starts_with('#')) continue;
    const auto parsed = parse_line(line);
    const bool is_heading = photos.empty() && !parsed && line.find('.') == std::string::npos &&
                            !names_other_columns(line);
    if (is_heading) continue;
    if (!parsed || std::min(parsed->second.width, parsed->second.height) < 1) {
      throw InputError(
          "{}, line {}: '{:.60}' is not 'file x0 y0 x1 y1', with a box's top left and bottom right "
          "corners in pixels",
          file, lines.line_number(), line);
    }
    photo_named(photos, parsed->first).boxes.push_back(parsed->second);
  }
}

}  // namespace

std::vector<BoxedPhoto> read_box_file(const Path& file, Path folder) {
  Boxes named(natural_less);
  const bool is_xml = extension_of(file) == ".xml";
  is_xml ? read_xml(file, named) : read_lines(file, named);
  if (named.empty()) throw InputError("{} lists no photo with boxes", file);

  const Path beside = file.parent_path();
  std::error_code unreachable;
  if (folder.empty() && !fs::exists(listed_path(beside, named.begin()->first), unreachable) &&
      fs::is_directory(beside / "images"))
    folder = beside / "images";
  std::vector<BoxedPhoto> photos;
  std::set<Path> listed;
  for (auto& [name, photo] : named) {
    photo.path = listed_path(folder.empty() ? beside : folder, name);
    if (!fs::exists(photo.path, unreachable)) {
      throw InputError("{} names {}, but there is no {}", file, name, photo.path);
    }
    listed.insert(fs::canonical(photo.path));
    photos.push_back(std::move(photo));
  }
  if (is_xml || folder.empty()) return photos;
  const PhotoListing listing = list_originals(folder, Media::kPhotos);
  listing.passed_over.tell();
  for (const PhotoFile& other : listing.photos) {
    if (!listed.contains(fs::weakly_canonical(other.path))) photos.push_back({other.path});
  }
  return photos;
}

}  // namespace facespan
