#include "facespan/media/output_folder.h"

#include <map>
#include <set>

#include "facespan/core/atomic_file.h"
#include "facespan/core/text.h"
#include "facespan/media/outputs.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

std::string copy_extension(const Path& photo) {
  static const std::set<std::string> lossy{".jpg", ".jpeg", ".jpe",  ".jfif", ".heic", ".heif",
                                           ".hif", ".avif", ".webp", ".mpo",  ".jxl"};
  if (is_video(photo)) return ".mp4";
  return lossy.contains(extension_of(photo)) || has_raw_extension(photo) ? ".jpg" : ".png";
}

Path without_extension(Path path) { return path.replace_extension(); }

// The names whose parts would be among the inputs: "a" for "a_1.png".
std::set<Path> names_with_parts(const ProtectedInputs& inputs) {
  std::set<Path> names;
  for (const Path& path : inputs.paths()) {
    const std::string stem = without_extension(path);
    const auto end = stem.find_last_not_of("0123456789");
    if (path.extension() == ".png" && stem[end] == '_') names.insert(stem.substr(0, end));
  }
  return names;
}

bool was_found_through(const PhotoFile& photo, const Path& folder) {
  std::error_code absent;
  Path above = photo.path;
  for (Path rest = photo.relative; rest.has_parent_path(); rest = rest.parent_path()) {
    above = above.parent_path();
    if (fs::equivalent(above, folder, absent)) return true;
  }
  return false;
}

}  // namespace

PhotoListing list_originals(const Path& input, Media kinds, std::span<const Path> outputs) {
  PhotoListing listing = list_photos({&input, 1}, kinds);
  const bool has_originals = !are_all_own_copies(listing.photos);
  pass_over_own_copies(listing, [&](const PhotoFile& photo) {
    return has_originals || std::ranges::any_of(outputs, [&](const Path& folder) {
             return !folder.empty() && was_found_through(photo, folder);
           });
  });
  return listing;
}

OutputFolder::OutputFolder(const Path& folder, std::span<const PhotoFile> photos, Holds holds) {
  std::vector<Path> paths(photos.size());
  std::ranges::transform(photos, paths.begin(), &PhotoFile::path);
  const ProtectedInputs inputs(paths);
  const std::set<Path> with_parts = names_with_parts(inputs);

  std::set<std::string> taken;  // Folded, for file systems that ignore letter case.
  std::map<std::string, int> uses;
  for (const PhotoFile& photo : photos) {
    const Path wanted = real_path((folder / photo.relative).parent_path()) / photo.relative.stem();
    std::string stem = wanted;
    int& number = uses[fold_case(stem)];
    while (!taken.insert(fold_case(stem)).second) stem = fmt::format("{}-{}", wanted, ++number + 1);
    copies_.emplace_back(stem + copy_extension(photo.path));
    if (holds == Holds::kCopies ? inputs.contain(copies_.back()) : with_parts.contains(stem)) {
      throw InputError(
          "a picture made from {} would replace one of the photos given; choose a "
          "folder that does not hold them, in place of {}",
          photo.path, folder);
    }
    if (holds == Holds::kCopies) require_replaceable(copies_.back(), kOwnMark);
  }
  make_folder(folder);
}

void OutputFolder::write_copy(Index photo, const Image& image, const Credits& credits) const {
  write_image(copies_[photo], image, credits);
}

void OutputFolder::write_part(Index photo, Index part, const Image& image,
                              const Credits& credits) const {
  write_image(fmt::format("{}_{}.png", without_extension(copies_[photo]), part + 1), image,
              credits);
}

}  // namespace facespan
