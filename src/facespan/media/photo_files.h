#pragma once

#include <functional>
#include <span>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/media/passed_over.h"

namespace facespan {

struct PhotoFile {
  Path path;
  Path relative;  // To the folder that was given; the bare name for a file that was given itself.
};

struct PhotoListing {
  std::vector<PhotoFile> photos;
  std::vector<Skipped> skipped;  // Folders that could not be read.
  PassedOver passed_over;
  std::vector<PhotoFile> folders;  // The subfolders that were read.

  void append(const PhotoListing& other);
};

// Hidden files, and the bins and thumbnails that systems and photo programs leave among photos:
// "._a.jpg", "Thumbs.db", "#recycle", "@eaDir", "Previews.lrdata".
bool is_system_clutter(const Path& path);

// Whether it holds a file ".nomedia", by which Android and many photo programs leave a folder out.
bool has_no_media_mark(const Path& folder);

enum class Media { kPhotos, kPhotosAndVideos };

// The inputs in the order given, each folder replaced by the photos below it in natural order.
// In folders, clutter, subfolders with a ".nomedia" and files of other kinds are passed over, and
// links are followed but no folder is entered twice. Among videos, a number that names no file is a
// camera's. Throws InputError if an input does not exist.
PhotoListing list_photos(std::span<const Path> inputs, Media kinds = Media::kPhotos);

// The same for one input, but with no list of them in memory: `take` gets each photo as it is
// found, until it returns false. The listing has all else but the folders. Subfolders for which
// `is_excluded` holds are passed over too.
PhotoListing walk_photos(const Path& input, Media kinds,
                         const std::function<bool(const PhotoFile&)>& take,
                         const std::function<bool(const Path&)>& is_excluded = {});

// Whether facespan made them all. Such an input is read, as it can only have been given for them.
bool are_all_own_copies(std::span<const PhotoFile> files);

// Takes what facespan made out of the listing of one input, as far as it is `unwanted`.
void pass_over_own_copies(PhotoListing& listing,
                          const std::function<bool(const PhotoFile&)>& unwanted);

}  // namespace facespan
