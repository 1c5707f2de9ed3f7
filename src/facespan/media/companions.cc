#include "facespan/media/companions.h"

#include <map>

#include "facespan/core/text.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

// A burst has several captures in a second, and not every camera records fractions of one. So the
// names decide among the files of a capture, and the best evidence goes first.
enum class Kinship { kSameFolderAndName, kSameName, kOtherName };

bool belongs_to(const CaptureFile& companion, const CaptureFile& photo, Kinship kinship) {
  const bool same_name =
      fold_case(companion.path.stem().native()) == fold_case(photo.path.stem().native());
  if (kinship == Kinship::kSameFolderAndName)
    return same_name && companion.path.parent_path() == photo.path.parent_path();
  // An export keeps the time of its RAW file, but a smaller one may have lost some of its faces.
  if (has_raw_extension(companion.path) && photo.longest_side < 0.9 * companion.longest_side)
    return false;
  return kinship == Kinship::kSameName ? same_name : !photo.has_companion;
}

}  // namespace

bool may_be_companion(const Path& path) {
  return has_raw_extension(path) || extension_of(path) == ".mov" || extension_of(path) == ".mp4";
}

CaptureFile CaptureFile::of(const Path& path) try {
  const Tags tags = is_video(path) ? VideoReader(path).tags() : photo_tags(path);
  return {path, tags.capture, tags.longest_side};
} catch (const PhotoError&) {
  return {path};
}

std::vector<Pairing> pair_up(std::vector<CaptureFile> files) {
  std::multimap<std::string, std::size_t> photos;
  std::vector<std::size_t> unpaired;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].capture.empty()) continue;
    if (may_be_companion(files[i].path)) {
      unpaired.push_back(i);
    } else if (has_photo_extension(files[i].path)) {
      photos.emplace(files[i].capture, i);
    }
  }
  std::vector<Pairing> pairs;
  for (const Kinship kinship :
       {Kinship::kSameFolderAndName, Kinship::kSameName, Kinship::kOtherName}) {
    std::erase_if(unpaired, [&](std::size_t companion) {
      const auto [first, last] = photos.equal_range(files[companion].capture);
      const auto photo = std::find_if(first, last, [&](const auto& one) {
        return belongs_to(files[companion], files[one.second], kinship);
      });
      if (photo == last) return false;
      files[photo->second].has_companion = true;
      pairs.push_back({companion, photo->second});
      return true;
    });
  }
  return pairs;
}

}  // namespace facespan
