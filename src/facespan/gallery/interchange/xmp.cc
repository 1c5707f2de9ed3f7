#include "facespan/gallery/interchange/xmp.h"

#include <pugixml.hpp>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/data/cells.h"

namespace facespan {
namespace {

using Node = pugi::xml_node;

constexpr std::uintmax_t kMostSidecarBytes = 64'000'000;

constexpr const char* kEmptySidecar =
    "<x:xmpmeta xmlns:x='adobe:ns:meta/'>"
    "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/></x:xmpmeta>";

// Programs choose their own prefixes, so nodes are found by their local names.
std::string named(const char* name) { return fmt::format("*[local-name()='{}']", name); }

// RDF lets a structure's field be an attribute or an element, of it or of a description within it.
pugi::xpath_node field(Node structure, const char* name) {
  return structure.select_node(
      fmt::format("@{0} | {0} | {1}/@{0} | {1}/{0}", named(name), named("Description")).c_str());
}

std::string text_of(Node structure, const char* name) {
  const pugi::xpath_node found = field(structure, name);
  return found.attribute() ? found.attribute().value() : found.node().text().get();
}

Node region_list(const pugi::xml_document& document) {
  return document.select_node(fmt::format("//{}/*", named("RegionList")).c_str()).node();
}

// Empty unless it is a face with an area.
std::optional<Box> face_box(Node item) {
  if (fold_case(text_of(item, "Type")) != "face") return std::nullopt;
  const Node area = field(item, "Area").node();
  if (text_of(area, "w").empty()) return std::nullopt;  // A point or a circle.
  const auto number = [&](const char* name) {
    const std::optional<float> value = strict_number(clean_name(text_of(area, name)));
    if (!value)
      throw InputError("a face's '{}' is '{:.20}', not a number", name, text_of(area, name));
    return *value;
  };
  const Box box(number("x") - number("w") / 2, number("y") - number("h") / 2, number("w"),
                number("h"));
  return box.width > 0 && box.height > 0 ? std::optional(box) : std::nullopt;
}

std::optional<Region> region_in(Node item) {
  const std::optional<Box> box = face_box(item);
  if (!box) return std::nullopt;
  return Region{clean_name(text_of(item, "Name")), *box,
                text_of(field(item, "Extensions").node(), "Mark")};
}

// Returns its rdf:RDF element.
Node load(pugi::xml_document& document, const Path& sidecar) {
  if (std::filesystem::file_size(sidecar) > kMostSidecarBytes) {
    throw InputError("it is past the limit of {} MB for a sidecar", kMostSidecarBytes / 1'000'000);
  }
  const pugi::xml_parse_result result = document.load_file(sidecar.c_str(), pugi::parse_full);
  const Node root = document.select_node(("//" + named("RDF")).c_str()).node();
  if (!result || !root) {
    throw InputError("it is not XMP{}", result ? "" : fmt::format(" ({})", result.description()));
  }
  return root;
}

void declare_prefixes(Node node) {
  node.append_attribute("xmlns:rdf") = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
  node.append_attribute("xmlns:mwg-rs") = "http://www.metadataworkinggroup.com/schemas/regions/";
  node.append_attribute("xmlns:stArea") = "http://ns.adobe.com/xmp/sType/Area#";
}

Node add_region_list(Node root, cv::Size size) {
  const std::string about = text_of(root, "about");  // All descriptions of a file must agree on it.
  Node description = root.append_child("rdf:Description");
  declare_prefixes(description);
  description.append_attribute("xmlns:stDim") = "http://ns.adobe.com/xap/1.0/sType/Dimensions#";
  description.append_attribute("rdf:about") = about.c_str();
  Node regions = description.append_child("mwg-rs:Regions");
  regions.append_attribute("rdf:parseType") = "Resource";
  Node dimensions = regions.append_child("mwg-rs:AppliedToDimensions");
  dimensions.append_attribute("stDim:w") = size.width;
  dimensions.append_attribute("stDim:h") = size.height;
  dimensions.append_attribute("stDim:unit") = "pixel";
  return regions.append_child("mwg-rs:RegionList").append_child("rdf:Bag");
}

void add_region(Node list, const Region& region) {
  Node item = list.append_child("rdf:li");
  declare_prefixes(item);  // A list that another program wrote may have other ones.
  Node description = item.append_child("rdf:Description");
  description.append_attribute("mwg-rs:Name") = region.name.c_str();
  description.append_attribute("mwg-rs:Type") = "Face";
  Node area = description.append_child("mwg-rs:Area");
  const Box& box = region.box;
  area.append_attribute("stArea:x").set_value(box.x + box.width / 2, 6);
  area.append_attribute("stArea:y").set_value(box.y + box.height / 2, 6);
  area.append_attribute("stArea:w").set_value(box.width, 6);
  area.append_attribute("stArea:h").set_value(box.height, 6);
  area.append_attribute("stArea:unit") = "normalized";
  if (region.mark.empty()) return;
  Node extensions = description.append_child("mwg-rs:Extensions");
  extensions.append_attribute("xmlns:facespan") = "urn:facespan:regions/";
  extensions.append_attribute("facespan:Mark") = region.mark.c_str();
}

}  // namespace

std::optional<Path> sidecar_of(const Path& photo) {
  for (const Path& stem : {photo, Path(photo).replace_extension()}) {
    for (const char* extension : {".xmp", ".XMP"}) {
      Path sidecar = stem.native() + extension;
      if (std::error_code error; std::filesystem::is_regular_file(sidecar, error)) return sidecar;
    }
  }
  return std::nullopt;
}

std::vector<Region> read_regions(const Path& sidecar) {
  pugi::xml_document document;
  load(document, sidecar);
  std::vector<Region> regions;
  for (const Node item : region_list(document).children()) {
    if (const auto region = region_in(item); region && !region->name.empty())
      regions.push_back(*region);
  }
  return regions;
}

void write_regions(const Path& sidecar, std::span<const Region> regions, cv::Size stored_size,
                   const std::function<bool(const Region&)>& is_withdrawn) {
  pugi::xml_document document;
  document.load_string(kEmptySidecar);
  const Node root = std::filesystem::exists(sidecar) ? load(document, sidecar)
                                                     : document.first_child().first_child();
  Node list = region_list(document);
  if (!list) list = add_region_list(root, stored_size);

  for (const Node item : std::vector(list.begin(), list.end())) {
    const std::optional<Region> old = region_in(item);
    const auto replaces = [&](const Region& region) {
      return overlap(region.box, old->box) >= 0.3F;
    };
    if (old && (std::ranges::any_of(regions, replaces) || is_withdrawn(*old)))
      list.remove_child(item);
  }
  for (const Region& region : regions) add_region(list, region);

  // It may name an encoding other than the UTF-8 that is written.
  if (document.first_child().type() == pugi::node_declaration) {
    document.first_child().attribute("encoding") = "UTF-8";
  }
  std::ostringstream text;
  document.save(text, " ", pugi::format_indent | pugi::format_no_declaration);
  write_file(sidecar, text.str());
}

}  // namespace facespan
