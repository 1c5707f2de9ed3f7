#pragma once

#include <span>
#include <vector>

#include "facespan/core/files.h"

namespace facespan {

struct PhotoFile {
  Path path;
  Path relative;  // To the folder that was given; the bare name for a file that was given itself.
};

struct PhotoListing {
  std::vector<PhotoFile> photos;
  std::vector<Skipped> skipped;  // Folders that could not be read.
};

// Files and folders that systems leave among photos: ".DS_Store", "._a.jpg", "__MACOSX", "@eaDir".
bool is_system_clutter(const Path& path);

enum class Media { kPhotos, kPhotosAndVideos };

// The inputs in the order given, each folder replaced by the photos below it in natural order.
// In folders, clutter and files of other kinds are passed over, and links are followed but no
// folder is entered twice. Among videos, a number that names no file is a camera's. Throws
// InputError if an input does not exist.
PhotoListing list_photos(std::span<const Path> inputs, Media kinds = Media::kPhotos);

}  // namespace facespan
