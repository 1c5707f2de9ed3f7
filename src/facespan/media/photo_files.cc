#include "facespan/media/photo_files.h"

#include <algorithm>
#include <set>

#include "facespan/core/address.h"
#include "facespan/core/advice.h"
#include "facespan/core/atomic_file.h"
#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// Other files bear these names too, such as TypeScript and "go.mod". The rest are not opened to
// see: one may be a gallery, which would lose its locks.
bool is_video_in_folder(const Path& path) {
  static const std::set<std::string> kAmbiguous{".ts", ".mod", ".dat", ".mp"};
  return has_video_extension(path) || (kAmbiguous.contains(extension_of(path)) && is_video(path));
}

// By its name alone, as a folder may hold a million.
struct FolderEntry {
  std::string name;
  bool is_folder = false;
};

std::vector<FolderEntry> entries_of(const Path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code broken_link;
    entries.push_back({entry.path().filename(), entry.is_directory(broken_link)});
  }
  std::ranges::sort(entries, natural_less, &FolderEntry::name);
  return entries;
}

using TakePhoto = std::function<bool(const PhotoFile&)>;
using IsExcluded = std::function<bool(const Path&)>;

class Walk {
 public:
  Walk(const Path& root, Media kinds, PhotoListing& listing, const TakePhoto& take,
       const IsExcluded& is_excluded, bool lists_folders)
      : root_(root),
        real_root_(fs::canonical(root)),
        kinds_(kinds),
        listing_(listing),
        take_(take),
        is_excluded_(is_excluded),
        lists_folders_(lists_folders) {}

  // Returns whether to go on.
  bool enter(const Path& relative) {
    const Path folder = relative.empty() ? root_ : root_ / relative;
    // Only a link can lead to a folder twice, so those of the tree itself need not be remembered.
    if (const Path real = fs::canonical(folder);
        leads_elsewhere(real) && !entered_.insert(real).second)
      return true;

    std::error_code error;
    const std::vector<FolderEntry> entries = entries_of(folder, error);
    if (error) listing_.skipped.push_back({folder, error.message()});
    if (!error && !relative.empty() && lists_folders_)
      listing_.folders.push_back({folder, relative});
    return std::ranges::all_of(entries, [&](const FolderEntry& entry) {
      return visit({folder / entry.name, relative / entry.name}, entry.is_folder);
    });
  }

 private:
  bool visit(const PhotoFile& file, bool is_folder) {
    const Path& path = file.path;
    if (is_system_clutter(path) || (is_folder && is_left_out(path))) {
      if (is_folder) ++listing_.passed_over.folders;
    } else if (is_folder) {
      if (!fs::is_symlink(path) || leads_elsewhere(fs::canonical(path)))
        return enter(file.relative);
    } else if (has_photo_extension(path) ||
               (kinds_ == Media::kPhotosAndVideos && is_video_in_folder(path))) {
      return take_(file);
    } else {
      ++listing_.passed_over.extensions[extension_of(path)];
    }
    return true;
  }

  bool is_left_out(const Path& folder) const {
    return has_no_media_mark(folder) || (is_excluded_ && is_excluded_(folder));
  }

  // A link into the tree would list a folder under a second name, perhaps before its own, and a
  // link to a folder above the tree would take in all its neighbours.
  bool leads_elsewhere(const Path& target) const {
    const auto [in_target, in_root] = std::ranges::mismatch(target, real_root_);
    return in_target != target.end() && in_root != real_root_.end();
  }

  Path root_;
  Path real_root_;
  Media kinds_;
  PhotoListing& listing_;
  const TakePhoto& take_;
  const IsExcluded& is_excluded_;
  bool lists_folders_;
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

void walk_input(const Path& input, Media kinds, PhotoListing& listing, const TakePhoto& take,
                const IsExcluded& is_excluded, bool lists_folders) {
  std::error_code error;
  const fs::file_status status = fs::status(input, error);
  if (error && kinds == Media::kPhotosAndVideos && is_number(input)) {
    take({camera_numbered(input), "camera-" + input.native()});
    return;
  }
  if (error && is_address(input.native())) {
    throw InputError("{} is an address; {} and {} take one stream, and all else takes files",
                     without_secrets(input.native()), task_text("detect"), task_text("identify"));
  }
  if (error) throw InputError("cannot read {}: {}", input, error.message());
  if (fs::is_directory(status)) {
    Walk(input, kinds, listing, take, is_excluded, lists_folders).enter({});
  } else {
    take({input, input.filename()});
  }
}

}  // namespace

void PhotoListing::append(const PhotoListing& other) {
  photos.insert(photos.end(), other.photos.begin(), other.photos.end());
  skipped.insert(skipped.end(), other.skipped.begin(), other.skipped.end());
  folders.insert(folders.end(), other.folders.begin(), other.folders.end());
  passed_over += other.passed_over;
}

bool is_system_clutter(const Path& path) {
  static const std::set<std::string> kNames{
      // Synology, QNAP and other NAS boxes
      "#recycle", "#snapshot", "@eadir", "@tmp", "@sharebin", "@recycle", "@recently-snapshot",
      "@__thumb", "@transcode", "~snapshot", "network trash folder", "lost+found",
      // Windows and macOS
      "$recycle.bin", "recycler", "system volume information", "thumbs.db", "ehthumbs.db",
      "desktop.ini", "__macosx", "temporary items",
      // Cameras and photo programs
      "thmbnl", "avchdtn", "ipod photo cache"};
  // Apple's libraries keep their originals in "originals" or "Masters", beside these.
  static const std::set<std::string> kLibraries{".photoslibrary", ".photolibrary", ".aplibrary",
                                                ".migratedphotolibrary"};
  static const std::set<std::string> kInLibraries{"resources", "thumbnails", "previews",
                                                  "private",   "database",   "scopes"};
  const std::string name = fold_case(path.filename().native());
  if (name.starts_with('.') || name.ends_with(".lrdata") || kNames.contains(name)) return true;
  if (name == "cache") return path.parent_path().filename() == "CaptureOne";
  return kInLibraries.contains(name) && (kLibraries.contains(extension_of(path.parent_path())) ||
                                         path.parent_path().filename() == "iPhoto Library");
}

bool has_no_media_mark(const Path& folder) {
  std::error_code unreachable;
  return fs::exists(folder / ".nomedia", unreachable);
}

bool are_all_own_copies(std::span<const PhotoFile> files) {
  return std::ranges::all_of(files, [](const PhotoFile& file) { return is_own_output(file.path); });
}

void pass_over_own_copies(PhotoListing& listing,
                          const std::function<bool(const PhotoFile&)>& unwanted) {
  listing.passed_over.own_copies += std::erase_if(listing.photos, [&](const PhotoFile& file) {
    return is_own_output(file.path) && unwanted(file);
  });
}

PhotoListing walk_photos(const Path& input, Media kinds, const TakePhoto& take,
                         const IsExcluded& is_excluded) {
  PhotoListing listing;
  walk_input(input, kinds, listing, take, is_excluded, false);
  return listing;
}

PhotoListing list_photos(std::span<const Path> inputs, Media kinds) {
  PhotoListing listing;
  const TakePhoto take = [&](const PhotoFile& photo) {
    listing.photos.push_back(photo);
    return true;
  };
  for (const Path& input : inputs) walk_input(input, kinds, listing, take, {}, true);
  return listing;
}

}  // namespace facespan
