#include "facespan/gallery/interchange/rdf.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace facespan::rdf {
namespace {

const std::map<std::string_view, std::string_view> kNamespaces{
    {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
    {"mwg-rs", "http://www.metadataworkinggroup.com/schemas/regions/"},
    {"stArea", "http://ns.adobe.com/xmp/sType/Area#"},
    {"stDim", "http://ns.adobe.com/xap/1.0/sType/Dimensions#"},
    {"MP", "http://ns.microsoft.com/photo/1.2/"},
    {"MPRI", "http://ns.microsoft.com/photo/1.2/t/RegionInfo#"},
    {"MPReg", "http://ns.microsoft.com/photo/1.2/t/Region#"},
    {"MicrosoftPhoto", "http://ns.microsoft.com/photo/1.0/"},
    {"dc", "http://purl.org/dc/elements/1.1/"},
    {"Iptc4xmpExt", "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"},
    {"lr", "http://ns.adobe.com/lightroom/1.0/"},
    {"photoshop", "http://ns.adobe.com/photoshop/1.0/"},
    {"pdf", "http://ns.adobe.com/pdf/1.3/"},
    {"xmpNote", "http://ns.adobe.com/xmp/note/"},
    {"digiKam", "http://www.digikam.org/ns/1.0/"},
    {"acdsee", "http://ns.acdsee.com/iptc/1.0/"},
    {"acdsee-rs", "http://ns.acdsee.com/regions/"},
    {"mediapro", "http://ns.iview-multimedia.com/mediapro/1.0/"},
    {"expressionmedia", "http://ns.microsoft.com/expressionmedia/1.0/"},
    {"facespan", "urn:facespan:regions/"}};

std::string_view prefix_of(std::string_view name) { return name.substr(0, name.find(':')); }
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// What the prefix of `name` stands for at `node`.
std::string_view namespace_at(Node node, std::string_view name) {
  const std::string declaration =
      name.find(':') == std::string_view::npos ? "xmlns" : fmt::format("xmlns:{}", prefix_of(name));
  while (node && !node.attribute(declaration)) node = node.parent();
  return node.attribute(declaration).value();
}

// Writers disagree on a last slash, and Microsoft's own pages on the scheme.
std::string full_name(std::string_view space, std::string_view name) {
  if (space.ends_with('/')) space.remove_suffix(1);
  return fmt::format("{} {}", local_name(space), local_name(name));
}

std::string full_name(const pugi::xpath_node& value) {
  const char* name = value.attribute() ? value.attribute().name() : value.node().name();
  return full_name(namespace_at(value.attribute() ? value.parent() : value.node(), name), name);
}

void declare_prefix(Node node, std::string_view name) {
  const std::string_view space = kNamespaces.at(prefix_of(name));
  if (namespace_at(node, name) == space) return;
  node.append_attribute(fmt::format("xmlns:{}", prefix_of(name))) = space;
}

// All descriptions of a document must agree on what they are about.
Node add_description(Node root) {
  const std::string about = text_of(field(root, "about"));
  const Node description = add_element(root, "rdf:Description");
  add_attribute(description, "rdf:about") = about;
  return description;
}

}  // namespace

pugi::xpath_node_set properties(Node root) {
  return root.select_nodes("*/* | */@*[local-name() != 'about']");
}

pugi::xpath_node property(Node root, std::string_view name) {
  const std::string wanted = full_name(kNamespaces.at(prefix_of(name)), name);
  for (const pugi::xpath_node& each : properties(root)) {
    if (full_name(each) == wanted) return each;
  }
  return {};
}

pugi::xpath_node field(Node structure, std::string_view name) {
  return structure.select_node(fmt::format("@{0} | {0} | {1}/@{0} | {1}/{0}",
                                           fmt::format("*[local-name()='{}']", name),
                                           "*[local-name()='Description']")
                                   .c_str());
}

std::string text_of(const pugi::xpath_node& value) {
  return value.attribute() ? value.attribute().value() : value.node().text().get();
}

void set_text(const pugi::xpath_node& value, const std::string& text) {
  value.attribute() ? value.attribute().set_value(text) : value.node().text().set(text);
}

void remove(const pugi::xpath_node& value) {
  value.attribute() ? value.parent().remove_attribute(value.attribute())
                    : value.parent().remove_child(value.node());
}

Node list_of(const pugi::xpath_node& value) { return value.node().select_node("*").node(); }

std::vector<Node> items_of(Node list) {
  std::vector<Node> items;
  for (const pugi::xpath_node& item : list.select_nodes("*")) items.push_back(item.node());
  return items;
}

Node add_element(Node parent, const char* name) {
  const Node element = parent.append_child(name);
  declare_prefix(element, name);
  return element;
}

Node add_structure(Node parent, const char* name) {
  const Node structure = add_element(parent, name);
  add_attribute(structure, "rdf:parseType") = "Resource";
  return structure;
}

Node add_property(Node root, const char* name) {
  Node description = add_description(root);
  declare_prefix(description, name);
  return description.append_child(name);
}

pugi::xml_attribute add_attribute(Node element, const char* name) {
  declare_prefix(element, name);
  return element.append_attribute(name);
}

void overlay(Node root, Node other) {
  std::set<std::string> replaced;
  for (const pugi::xpath_node& each : properties(other)) replaced.insert(full_name(each));
  for (const pugi::xpath_node& each : properties(root)) {
    if (replaced.contains(full_name(each))) remove(each);
  }
  const std::string about = text_of(field(root, "about"));
  for (const Node description : items_of(other)) {
    Node copy = root.append_copy(description);
    set_text(field(copy, "about"), about);
    for (Node above = other; above; above = above.parent()) {
      for (const pugi::xml_attribute each : above.attributes()) {
        if (prefix_of(each.name()) == "xmlns" && !copy.attribute(each.name()))
          copy.append_copy(each);
      }
    }
  }
}

}  // namespace facespan::rdf
