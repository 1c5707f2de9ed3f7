#include "facespan/media/photo_files.h"

#include <algorithm>
#include <set>

#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

class Walk {
 public:
  Walk(const Path& root, Media kinds, PhotoListing& listing)
      : root_(root), real_root_(fs::canonical(root)), kinds_(kinds), listing_(listing) {}

  void enter(const Path& relative) {
    const Path folder = relative.empty() ? root_ : root_ / relative;
    if (!entered_.insert(fs::canonical(folder)).second) return;

    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error) listing_.skipped.push_back({folder, error.message()});
    std::ranges::sort(entries, natural_less,
                      [](const auto& entry) -> std::string_view { return entry.path().native(); });

    for (const fs::directory_entry& entry : entries) {
      const Path& path = entry.path();
      if (is_system_clutter(path)) continue;
      if (entry.is_directory(error)) {
        if (!entry.is_symlink() || leads_elsewhere(path)) enter(relative / path.filename());
      } else if (has_photo_extension(path) ||
                 (kinds_ == Media::kPhotosAndVideos && is_video(path))) {
        listing_.photos.push_back({path, relative / path.filename()});
      }
    }
  }

 private:
  // A link into the tree would list a folder under a second name, perhaps before its own, and a
  // link to a folder above the tree would take in all its neighbours.
  bool leads_elsewhere(const Path& link) const {
    const Path target = fs::canonical(link);
    const auto [in_target, in_root] = std::ranges::mismatch(target, real_root_);
    return in_target != target.end() && in_root != real_root_.end();
  }

  Path root_;
  Path real_root_;
  Media kinds_;
  PhotoListing& listing_;
  std::set<Path> entered_;
};

bool is_number(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

Path camera_numbered(const std::string& number) {
  Path camera = "/dev/video" + number;
  if (fs::exists(camera)) return camera;
  throw InputError("there is no file named {}, and no camera of that number ({})", number, camera);
}

}  // namespace

bool is_system_clutter(const Path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" || name == "$RECYCLE.BIN";
}

PhotoListing list_photos(std::span<const Path> inputs, Media kinds) {
  PhotoListing listing;
  for (const Path& input : inputs) {
    std::error_code error;
    const fs::file_status status = fs::status(input, error);
    if (error && kinds == Media::kPhotosAndVideos && is_number(input)) {
      listing.photos.push_back({camera_numbered(input), "camera-" + input.native()});
      continue;
    }
    if (error) throw InputError("cannot read {}: {}", input, error.message());
    if (fs::is_directory(status)) {
      Walk(input, kinds, listing).enter({});
    } else {
      listing.photos.push_back({input, input.filename()});
    }
  }
  return listing;
}

}  // namespace facespan
