#pragma once

// The pages of an album. They need no server and run no script.

#include <map>

#include "facespan/gallery/gallery.h"

namespace facespan {

struct AlbumPerson {
  struct Photo {
    MediaId media = 0;
    std::string taken;  // Empty if it has no date.
    bool is_video = false;
  };

  // The clearest face of a year.
  struct Portrait {
    FaceId face = 0;
    Photo photo;
  };

  std::string name;
  std::string born;
  FaceId clearest = 0;
  std::vector<Photo> photos;  // The oldest first, and those with no date last.
  std::vector<Portrait> portraits;
};

// Places within the album.
Path large_place(MediaId photo);
Path small_place(MediaId photo);
Path portrait_place(FaceId face);

// By their places. Each starts with kAlbumStart.
std::map<Path, std::string> album_pages(std::span<const AlbumPerson> people);

inline const std::string kAlbumStart = "<!doctype html>\n<!-- An album made by facespan -->\n";

}  // namespace facespan
