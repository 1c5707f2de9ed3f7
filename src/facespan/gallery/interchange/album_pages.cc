#include "facespan/gallery/interchange/album_pages.h"

#include <pugixml.hpp>
#include <sstream>

#include "facespan/core/text.h"
#include "facespan/media/dates.h"

namespace facespan {
namespace {

constexpr const char* kAlbumStyle = R"(
:root { color-scheme: light dark; font: 17px/1.4 system-ui, sans-serif; }
body { max-width: 1200px; margin: 0 auto; padding: 16px; }
h1, strong { overflow-wrap: anywhere; }
a { color: inherit; }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 16px; }
.years { grid-template-columns: repeat(auto-fill, minmax(96px, 1fr)); gap: 10px; }
.grid a { text-decoration: none; }
img { display: block; width: 100%; aspect-ratio: 1; border-radius: 6px; object-fit: cover; }
.photos img { object-fit: contain; background: #8882; }
strong, small { display: block; }
small { opacity: 0.75; }
)";

// It is built as a tree, so whatever a name holds stays text.
class AlbumPage {
 public:
  using Node = pugi::xml_node;

  explicit AlbumPage(const std::string& title) {
    Node html = document_.append_child("html");
    html.append_attribute("lang") = "en";
    Node head = html.append_child("head");
    head.append_child("meta").append_attribute("charset") = "utf-8";
    for (const auto& [name, content] :
         {std::pair{"viewport", "width=device-width"}, {"robots", "noindex"}}) {
      Node meta = head.append_child("meta");
      meta.append_attribute("name") = name;
      meta.append_attribute("content") = content;
    }
    head.append_child("title").text() = title;
    head.append_child("style").text() = kAlbumStyle;
    body_ = html.append_child("body");
  }

  Node add(const char* tag, const std::string& text) { return add_to(body_, tag, text); }

  Node add_grid(const std::string& kind) {
    Node grid = body_.append_child("div");
    grid.append_attribute("class") = "grid " + kind;
    return grid;
  }

  static void add_card(Node grid, const Path& target, const Path& picture, const std::string& title,
                       const std::string& detail) {
    Node link = grid.append_child("a");
    link.append_attribute("href") = target.native();
    Node image = link.append_child("img");
    image.append_attribute("src") = picture.native();
    image.append_attribute("alt") = title.empty() ? "Photo" : "";
    image.append_attribute("loading") = "lazy";
    if (!title.empty()) add_to(link, "strong", title);
    if (!detail.empty()) add_to(link, "small", detail);
  }

  std::string text() const {
    std::ostringstream page;
    document_.save(page, "", pugi::format_indent | pugi::format_no_declaration);
    return kAlbumStart + page.str();
  }

 private:
  static Node add_to(Node parent, const char* tag, const std::string& text) {
    Node node = parent.append_child(tag);
    node.append_attribute("dir") = "auto";
    node.text() = text;
    return node;
  }

  pugi::xml_document document_;
  Node body_;
};

std::string year_of(const AlbumPerson::Photo& photo) { return photo.taken.substr(0, 4); }

std::string age_in(const AlbumPerson& person, const AlbumPerson::Photo& photo) {
  const std::optional<int> months = months_of_age(person.born, photo.taken);
  return months ? age_text(*months) : "";
}

std::string page_of(const AlbumPerson& person) {
  AlbumPage page(person.name);
  page.add("a", "← Everyone").append_attribute("href") = "index.html";
  page.add("h1", person.name);
  if (person.portraits.size() > 1) {
    page.add("h2", "Through the years");
    const AlbumPage::Node grid = page.add_grid("years");
    for (const auto& [face, photo] : person.portraits)
      AlbumPage::add_card(grid, large_place(photo.media), portrait_place(face), year_of(photo),
                          age_in(person, photo));
  }
  AlbumPage::Node grid;
  std::optional<std::string> year;
  for (const AlbumPerson::Photo& photo : person.photos) {
    if (std::exchange(year, year_of(photo)) != year_of(photo)) {
      page.add("h2", year->empty() ? "No date" : *year);
      grid = page.add_grid("photos");
    }
    std::vector<std::string> details{photo.taken.substr(0, 10), age_in(person, photo),
                                     photo.is_video ? "from a video" : ""};
    std::erase(details, "");
    AlbumPage::add_card(grid, large_place(photo.media), small_place(photo.media), "",
                        fmt::to_string(fmt::join(details, " · ")));
  }
  return page.text();
}

}  // namespace

Path large_place(MediaId photo) { return fmt::format("photos/{}.jpg", photo); }
Path small_place(MediaId photo) { return fmt::format("small/{}.jpg", photo); }
Path portrait_place(FaceId face) { return fmt::format("faces/{}.jpg", face); }

std::map<Path, std::string> album_pages(std::span<const AlbumPerson> people) {
  std::map<Path, std::string> pages;
  AlbumPage index("Album");
  index.add("h1", "Album");
  const AlbumPage::Node grid = index.add_grid("people");
  for (const AlbumPerson& person : people) {
    const Path place = fmt::format("person-{}.html", pages.size() + 1);
    pages[place] = page_of(person);
    AlbumPage::add_card(grid, place, portrait_place(person.clearest), person.name,
                        counted(std::ssize(person.photos), "photo"));
  }
  pages["index.html"] = index.text();
  return pages;
}

}  // namespace facespan
