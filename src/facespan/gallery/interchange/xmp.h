#pragma once

#include <functional>
#include <memory>
#include <pugixml.hpp>
#include <vector>

#include "facespan/media/image.h"
#include "facespan/media/metadata/embedded_xmp.h"

namespace facespan {

// A face, as the Metadata Working Group's guidelines (2.0) or Microsoft's people tags give it.
struct Region {
  std::string name;  // Empty for a face that nobody has named.
  // In fractions of the picture as it is stored, before it is turned upright. Empty if the region
  // says only that the person is in the photo.
  Box box;
  std::string mark;  // By which its writer knows it again. Other programs leave none.
};

// A packet of XMP. What is not changed through these functions stays as it is. They throw
// InputError if what they need is malformed.
class Xmp {
 public:
  Xmp();
  explicit Xmp(std::string_view packet);
  Xmp(Xmp&&) noexcept;
  Xmp& operator=(Xmp&&) noexcept;
  ~Xmp();

  // The photo's own. It is blank if the photo has none.
  static Xmp inside(const Path& photo);

  // Takes over the other's properties, in place of its own of the same names.
  void overlay(const Xmp& other);

  // A face that has both kinds of region is given once, as the Working Group's kind has it.
  std::vector<Region> regions() const;

  // Returns the names that were on them, in either kind.
  std::vector<std::string> remove_regions(const std::function<bool(const Region&)>& is_dropped);

  // As the Working Group's kind. `stored_size` is in pixels.
  void add_region(const Region& region, cv::Size stored_size);

  // Gives each named face both kinds of region, with one name and one box.
  void align_regions(cv::Size stored_size);

  // IPTC's list of the people shown, which does not say where they are.
  std::vector<std::string> people_shown() const;

  // To the plain keywords, to the people shown, and to each tree of keywords that there is.
  void add_person(const std::string& name);

  // From every list and tree of keywords or people. Returns whether there were any.
  bool remove_keywords(const KeywordTest& is_dropped);

  // That of the file for which Lightroom wrote it as a sidecar, such as "CR2". Empty if unknown.
  std::string owners_extension() const;

  std::string sidecar_text() const;
  std::string packet() const;  // To go inside a photo.

 private:
  pugi::xml_node root() const;
  bool has_keywords() const;

  std::unique_ptr<pugi::xml_document> document_;
};

}  // namespace facespan
