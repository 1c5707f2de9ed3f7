#pragma once

// The faces that Picasa notes in a ".picasa.ini" in each folder.

#include <map>

#include "facespan/gallery/interchange/xmp.h"

namespace facespan {

struct PicasaFolder {
  struct Face {
    Box box;  // As in a Region.
    std::string contact;
  };

  std::map<std::string, std::string> contacts;     // Names by their ids.
  std::map<std::string, std::vector<Face>> faces;  // By the folded names of the photos.

  // Lines that it does not know are passed over.
  static PicasaFolder parse(std::string_view text);
};

// It reads a folder's file once, as long as its photos are asked about in order.
class PicasaNotes {
 public:
  // A region has no name if Picasa kept that only in its own list of contacts. Throws InputError.
  std::vector<Region> regions_of(const Path& photo);

 private:
  const PicasaFolder& folder_at(const Path& folder);

  std::map<Path, PicasaFolder> folders_;  // One, and those above it.
};

}  // namespace facespan
