#include "facespan/gallery/interchange/picasa.h"

#include <charconv>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

constexpr std::uintmax_t kMostPicasaBytes = 64'000'000;
constexpr std::string_view kNoContact = "ffffffffffffffff";

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// Takes what comes before the separator off the text, and the separator too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return without_spaces(part);
}

// "rect64(3f845bcb59418507),8e62398ebda8c1a5;...". The left, top, right and bottom have 16 bits
// each.
std::vector<PicasaFolder::Face> picasa_faces(std::string_view list) {
  std::vector<PicasaFolder::Face> faces;
  while (!list.empty()) {
    std::string_view face = take_until(list, ';');
    take_until(face, '(');
    const std::string_view digits = take_until(face, ')');
    take_until(face, ',');
    std::uint64_t bits = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
    const auto side = [&](int shift) {
      return static_cast<float>(bits >> shift & 0xFFFF) / 0xFFFF;
    };
    const Box box(side(48), side(32), side(16) - side(48), side(0) - side(32));
    const std::string contact = fold_case(without_spaces(face));
    if (!box.empty() && contact != kNoContact && !contact.empty()) faces.push_back({box, contact});
  }
  return faces;
}

}  // namespace

PicasaFolder PicasaFolder::parse(std::string_view text) {
  PicasaFolder folder;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::string section; !text.empty();) {
    std::string_view line = take_until(text, '\n');
    if (line.starts_with('[') && line.ends_with(']')) {
      section = fold_case(line.substr(1, line.size() - 2));
      continue;
    }
    const std::string key = fold_case(take_until(line, '='));
    if (section == "contacts2") {
      folder.contacts[key] = take_until(line, ';');
    } else if (key == "faces") {
      folder.faces[section] = picasa_faces(line);
    }
  }
  return folder;
}

const PicasaFolder& PicasaNotes::folder_at(const Path& folder) {
  if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
  for (const char* name : {".picasa.ini", "Picasa.ini", "picasa.ini", ".Picasa.ini"}) {
    std::error_code absent;
    const std::uintmax_t bytes = std::filesystem::file_size(folder / name, absent);
    if (absent) continue;
    if (bytes > kMostPicasaBytes)
      throw InputError("{} is past the limit of {} MB", name, kMostPicasaBytes / 1'000'000);
    return folders_[folder] = PicasaFolder::parse(read_file(folder / name));
  }
  return folders_[folder];
}

std::vector<Region> PicasaNotes::regions_of(const Path& photo) {
  const Path own = std::filesystem::absolute(photo).lexically_normal().parent_path();
  std::erase_if(folders_, [&](const auto& one) { return !lies_within(own, one.first); });
  const auto& faces = folder_at(own).faces;
  const auto listed =
      faces.empty() ? faces.end() : faces.find(fold_case(photo.filename().native()));
  if (listed == faces.end()) return {};
  std::vector<Region> regions;
  for (const auto& [box, contact] : listed->second) {
    Region& region = regions.emplace_back(Region{.box = box});
    // A folder inherits the contacts of those above it.
    for (Path folder = own; region.name.empty() && folder.has_relative_path();
         folder = folder.parent_path()) {
      const auto& contacts = folder_at(folder).contacts;
      if (const auto known = contacts.find(contact); known != contacts.end())
        region.name = known->second;
    }
  }
  return regions;
}

}  // namespace facespan
