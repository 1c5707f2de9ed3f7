#include <cstring>
#include <ranges>

#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/gallery/interchange/rdf.h"
#include "facespan/gallery/interchange/xmp.h"
#include "facespan/gallery/store/faces.h"

namespace facespan {
namespace {

using rdf::field;
using rdf::Node;
using rdf::text_of;

// A kind of region: the property that holds them, and its field that lists them.
struct RegionKind {
  const char* property;
  const char* list;

  pugi::xpath_node list_field(Node root) const {
    return field(rdf::property(root, property).node(), std::strchr(list, ':') + 1);
  }
  std::vector<Node> items(Node root) const { return rdf::items_of(rdf::list_of(list_field(root))); }

  // Makes what is missing of it.
  Node made_list(Node root) const {
    if (const Node found = rdf::list_of(list_field(root))) return found;
    rdf::remove(rdf::property(root, property));
    const Node regions = rdf::add_property(root, property);
    rdf::add_attribute(regions, "rdf:parseType") = "Resource";
    return rdf::add_element(rdf::add_element(regions, list), "rdf:Bag");
  }
};

constexpr RegionKind kMwg{"mwg-rs:Regions", "mwg-rs:RegionList"};
constexpr RegionKind kMicrosoft{"MP:RegionInfo", "MPRI:Regions"};

float region_number(const std::string& text, std::string_view what) {
  const std::optional<float> value = strict_number(clean_name(text));
  if (!value) throw InputError("a face's '{}' is '{:.20}', not a number", what, text);
  return *value;
}

// Empty unless it is a face.
std::optional<Region> mwg_region(Node item) {
  if (fold_case(text_of(field(item, "Type"))) != "face") return std::nullopt;
  Region region{.name = clean_name(text_of(field(item, "Name"))),
                .mark = text_of(field(field(item, "Extensions").node(), "Mark"))};
  const Node area = field(item, "Area").node();
  if (text_of(field(area, "w")).empty()) return region;  // A point or a circle.
  const auto number = [&](const char* name) {
    return region_number(text_of(field(area, name)), name);
  };
  region.box = {number("x") - number("w") / 2, number("y") - number("h") / 2, number("w"),
                number("h")};
  return region;
}

Region microsoft_region(Node item) {
  Region region{clean_name(text_of(field(item, "PersonDisplayName")))};
  const std::string rectangle = text_of(field(item, "Rectangle"));
  std::vector<float> numbers;
  for (const auto part : std::views::split(rectangle, ','))
    numbers.push_back(region_number({part.begin(), part.end()}, "Rectangle"));
  if (numbers.size() == 4) region.box = {numbers[0], numbers[1], numbers[2], numbers[3]};
  return region;
}

// One face, and the items that stand for it. One of them may be null.
struct ListedFace {
  Region region;
  Node mwg;
  Node microsoft;
};

// A program that knows only the Working Group's kind leaves Microsoft's behind when it renames a
// face or turns the photo. So either the name or the place is enough to pair two regions.
std::vector<ListedFace> listed_faces(Node root) {
  constexpr std::size_t kMostRegions = 2'000;  // Pairing takes time by the square.
  const std::vector<Node> mwg = kMwg.items(root);
  const std::vector<Node> microsoft = kMicrosoft.items(root);
  if (std::max(mwg.size(), microsoft.size()) > kMostRegions)
    throw InputError("it is past the limit of {} regions", kMostRegions);

  std::vector<ListedFace> faces;
  for (const Node item : mwg) {
    if (const std::optional<Region> region = mwg_region(item)) faces.push_back({*region, item});
  }
  std::vector<ListedFace> unpaired;
  unpaired.reserve(microsoft.size());
  for (const Node item : microsoft) unpaired.push_back({microsoft_region(item), {}, item});

  const auto pair_up = [&](bool by_name, bool by_place) {
    std::erase_if(unpaired, [&](const ListedFace& other) {
      const auto twin = std::ranges::find_if(faces, [&](const ListedFace& face) {
        return !face.microsoft && (!by_name || face.region.name == other.region.name) &&
               (by_place ? overlap(face.region.box, other.region.box) >= kSameFace
                         : !face.region.name.empty());
      });
      if (twin == faces.end()) return false;
      twin->microsoft = other.microsoft;
      if (twin->region.name.empty()) twin->region.name = other.region.name;
      if (twin->region.box.empty()) twin->region.box = other.region.box;
      return true;
    });
  };
  pair_up(true, true);
  pair_up(true, false);
  pair_up(false, true);
  std::ranges::copy(unpaired, std::back_inserter(faces));
  return faces;
}

void add_microsoft_region(Node root, const Region& region) {
  const Node item = rdf::add_structure(kMicrosoft.made_list(root), "rdf:li");
  const Box& box = region.box;
  rdf::add_element(item, "MPReg:PersonDisplayName").text() = region.name;
  rdf::add_element(item, "MPReg:Rectangle").text() =
      fmt::format("{:.6f}, {:.6f}, {:.6f}, {:.6f}", box.x, box.y, box.width, box.height);
}

}  // namespace

std::vector<Region> Xmp::regions() const {
  std::vector<Region> regions;
  for (const ListedFace& face : listed_faces(root())) regions.push_back(face.region);
  return regions;
}

std::vector<std::string> Xmp::remove_regions(const std::function<bool(const Region&)>& is_dropped) {
  std::vector<std::string> names;
  for (const ListedFace& face : listed_faces(root())) {
    if (!is_dropped(face.region)) continue;
    names.push_back(face.region.name);
    names.push_back(microsoft_region(face.microsoft).name);
    rdf::remove(face.mwg);
    rdf::remove(face.microsoft);
  }
  std::erase(names, "");
  return names;
}

void Xmp::add_region(const Region& region, cv::Size stored_size) {
  const bool is_first = !rdf::list_of(kMwg.list_field(root()));
  const Node list = kMwg.made_list(root());
  if (is_first) {
    const Node size = rdf::add_element(list.parent().parent(), "mwg-rs:AppliedToDimensions");
    rdf::add_attribute(size, "stDim:w") = stored_size.width;
    rdf::add_attribute(size, "stDim:h") = stored_size.height;
    rdf::add_attribute(size, "stDim:unit") = "pixel";
  }
  const Node description = rdf::add_element(rdf::add_element(list, "rdf:li"), "rdf:Description");
  rdf::add_attribute(description, "mwg-rs:Name") = region.name;
  rdf::add_attribute(description, "mwg-rs:Type") = "Face";
  const Node area = rdf::add_element(description, "mwg-rs:Area");
  const Box& box = region.box;
  rdf::add_attribute(area, "stArea:x").set_value(box.x + box.width / 2, 6);
  rdf::add_attribute(area, "stArea:y").set_value(box.y + box.height / 2, 6);
  rdf::add_attribute(area, "stArea:w").set_value(box.width, 6);
  rdf::add_attribute(area, "stArea:h").set_value(box.height, 6);
  rdf::add_attribute(area, "stArea:unit") = "normalized";
  if (region.mark.empty()) return;
  rdf::add_attribute(rdf::add_element(description, "mwg-rs:Extensions"), "facespan:Mark") =
      region.mark;
}

void Xmp::align_regions(cv::Size stored_size) {
  for (const ListedFace& face : listed_faces(root())) {
    if (face.region.name.empty() || face.region.box.empty()) continue;
    const auto agrees = [&](const Region& region) {
      return region.name == face.region.name && overlap(region.box, face.region.box) > 0.99F;
    };
    if (!agrees(mwg_region(face.mwg).value_or(Region()))) {
      rdf::remove(face.mwg);
      add_region(face.region, stored_size);
    }
    if (!agrees(microsoft_region(face.microsoft))) {
      rdf::remove(face.microsoft);
      add_microsoft_region(root(), face.region);
    }
  }
}

}  // namespace facespan
