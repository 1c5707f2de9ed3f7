#pragma once

// For the sources of Xmp: the ways in which RDF may spell one thing. A name has its usual prefix,
// as in "dc:subject", whichever prefix the file gives that namespace.

#include <pugixml.hpp>
#include <string>
#include <vector>

namespace facespan::rdf {

using Node = pugi::xml_node;

// A property of the photo. `root` is the rdf:RDF element.
pugi::xpath_node property(Node root, std::string_view name);
pugi::xpath_node_set properties(Node root);

// A field of a structure, which may be an attribute or an element. Fields go by their local names.
pugi::xpath_node field(Node structure, std::string_view name);

std::string text_of(const pugi::xpath_node& value);
void set_text(const pugi::xpath_node& value, const std::string& text);
void remove(const pugi::xpath_node& value);

// The rdf:Bag or rdf:Seq that a property or a field holds, and the items of that.
Node list_of(const pugi::xpath_node& value);
std::vector<Node> items_of(Node list);

// These declare the name's prefix where it is needed.
Node add_element(Node parent, const char* name);
Node add_structure(Node parent, const char* name);
Node add_property(Node root, const char* name);
pugi::xml_attribute add_attribute(Node element, const char* name);

// Gives `root` the properties of another document, in place of its own of the same names.
void overlay(Node root, Node other);

}  // namespace facespan::rdf
