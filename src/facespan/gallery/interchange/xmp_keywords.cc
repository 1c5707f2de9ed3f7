#include <array>
#include <sstream>

#include "facespan/core/text.h"
#include "facespan/gallery/gallery.h"
#include "facespan/gallery/interchange/rdf.h"
#include "facespan/gallery/interchange/xmp.h"

namespace facespan {
namespace {

struct KeywordList {
  // digiKam reads only the first list that it finds, so one that lacked a person would hide them.
  // But a tree that held only people would hide all other keywords, so none is made.
  enum class Gets { kAlways, kIfThere, kNever };

  const char* property;
  std::string_view separator;  // Between the levels of a tree.
  Gets gets;                   // The people that are added.
};

constexpr std::array<KeywordList, 10> kKeywordLists{{
    {"dc:subject", "", KeywordList::Gets::kAlways},
    {"Iptc4xmpExt:PersonInImage", "", KeywordList::Gets::kAlways},
    {"digiKam:TagsList", "/", KeywordList::Gets::kIfThere},
    {"MicrosoftPhoto:LastKeywordXMP", "/", KeywordList::Gets::kIfThere},
    {"lr:hierarchicalSubject", "|", KeywordList::Gets::kIfThere},
    {"mediapro:CatalogSets", "|", KeywordList::Gets::kIfThere},
    {"MicrosoftPhoto:LastKeywordIPTC", "/", KeywordList::Gets::kNever},
    {"expressionmedia:CatalogSets", "|", KeywordList::Gets::kNever},
    {"lr:weightedFlatSubject", "", KeywordList::Gets::kNever},
    {"mediapro:People", "", KeywordList::Gets::kNever},
}};

// Whether the keyword, or its end from any level on, passes. A name may hold the separator.
bool ends_in(const std::string& keyword, std::string_view separator, const KeywordTest& test) {
  for (std::size_t start = 0; !test(keyword.substr(start)); start += separator.size()) {
    start = keyword.find(separator, start);
    if (separator.empty() || start == std::string::npos) return false;
  }
  return true;
}

// ACDSee's tree, which digiKam writes too, is a document of its own within one text.
std::string categories_without(const std::string& categories, const KeywordTest& is_dropped) {
  pugi::xml_document tree;
  tree.load_string(categories.c_str());
  bool changed = false;
  for (const pugi::xpath_node& leaf : tree.select_nodes("//Category[not(Category)]")) {
    if (is_dropped(rdf::text_of(leaf))) changed |= leaf.parent().remove_child(leaf.node());
  }
  std::ostringstream text;
  tree.print(text, "", pugi::format_raw);
  return changed ? text.str() : categories;
}

}  // namespace

bool Xmp::has_keywords() const {
  return std::ranges::any_of(kKeywordLists, [&](const KeywordList& kind) {
    return static_cast<bool>(rdf::property(root(), kind.property));
  });
}

std::vector<std::string> Xmp::people_shown() const {
  const pugi::xpath_node property = rdf::property(root(), "Iptc4xmpExt:PersonInImage");
  const rdf::Node list = rdf::list_of(property);
  std::vector<std::string> names;
  if (!list) names.push_back(rdf::text_of(property));
  for (const rdf::Node item : rdf::items_of(list)) names.push_back(rdf::text_of(item));
  std::erase_if(names,
                [](const std::string& name) { return is_utf8(name) && clean_name(name).empty(); });
  return names;
}

void Xmp::add_person(const std::string& name) {
  const auto is_name = [&](const std::string& text) { return name_key(text) == name_key(name); };
  for (const KeywordList& kind : kKeywordLists) {
    const pugi::xpath_node property = rdf::property(root(), kind.property);
    rdf::Node list = rdf::list_of(property);
    if (!list && kind.gets == KeywordList::Gets::kAlways) {
      const std::string lone = clean_name(rdf::text_of(property));  // Some writers make no list.
      rdf::remove(property);
      list = rdf::add_element(rdf::add_property(root(), kind.property), "rdf:Bag");
      if (!lone.empty()) rdf::add_element(list, "rdf:li").text() = lone;
    }
    const std::vector<rdf::Node> items = rdf::items_of(list);
    const auto has_name = [&](rdf::Node item) {
      return ends_in(rdf::text_of(item), kind.separator, is_name);
    };
    if (kind.gets == KeywordList::Gets::kNever || std::ranges::any_of(items, has_name) ||
        (kind.gets == KeywordList::Gets::kIfThere && items.empty())) {
      continue;
    }
    rdf::add_element(list, "rdf:li").text() =
        kind.separator.empty() ? name : fmt::format("People{}{}", kind.separator, name);
  }
}

bool Xmp::remove_keywords(const KeywordTest& is_dropped) {
  const std::string before = packet();
  for (const KeywordList& kind : kKeywordLists) {
    const pugi::xpath_node property = rdf::property(root(), kind.property);
    for (const rdf::Node item : rdf::items_of(rdf::list_of(property))) {
      if (ends_in(rdf::text_of(item), kind.separator, is_dropped)) rdf::remove(item);
    }
    if (is_dropped(rdf::text_of(property))) rdf::remove(property);
  }
  // ACDSee's regions are not read, but they must not keep a name either.
  const rdf::Node regions = rdf::property(root(), "acdsee-rs:Regions").node();
  for (const rdf::Node item : rdf::items_of(rdf::list_of(rdf::field(regions, "RegionList")))) {
    if (is_dropped(rdf::text_of(rdf::field(item, "Name")))) rdf::remove(item);
  }
  for (const auto& [name, without] :
       {std::pair{"acdsee:categories", &categories_without}, {"pdf:Keywords", &keywords_without}}) {
    const pugi::xpath_node property = rdf::property(root(), name);
    const std::string text = rdf::text_of(property);
    if (const std::string kept = without(text, is_dropped); kept != text)
      rdf::set_text(property, kept);
  }
  return packet() != before;
}

}  // namespace facespan
