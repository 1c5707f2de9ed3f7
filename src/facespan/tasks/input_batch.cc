#include "facespan/tasks/input_batch.h"

#include <set>

#include "facespan/media/outputs.h"

namespace facespan {
namespace {

// Above all, no bare face may end up among the copies that are meant for sharing.
void check_folders_differ(const std::vector<Path>& folders) {
  std::set<Path> seen;
  for (const Path& folder : folders) {
    if (!folder.empty() && !seen.insert(real_path(folder) / "").second) {
      throw InputError("each kind of output needs a folder of its own, but {} is given twice",
                       folder);
    }
  }
}

}  // namespace

InputBatch::InputBatch(const Inputs& inputs, const std::vector<Path>& outputs)
    : given_(paths_of(inputs)) {
  check_folders_differ(outputs);
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    if (inputs[i].is_in_memory()) {
      items_.push_back({inputs[i], i, fmt::format("image-{}", i)});
      continue;
    }
    const PhotoListing listing = list_originals(inputs[i].path, Media::kPhotosAndVideos, outputs);
    passed_over_ += listing.passed_over;
    for (const auto& [path, relative] : listing.photos) items_.push_back({path, i, relative});
    for (const Skipped& folder : listing.skipped) unread_folders_.push_back({folder, i});
  }
  if (!items_.empty() || inputs.empty()) return;
  passed_over_.tell();
  if (!unread_folders_.empty())
    throw InputError("cannot read {}: {}", unread_folders_[0].path, unread_folders_[0].cause);
  throw InputError("there are no photos or videos in {}", fmt::join(paths_of(inputs), ", "));
}

std::unique_ptr<OutputFolder> InputBatch::output(const Path& folder, OutputFolder::Holds holds,
                                                 std::span<const std::string> secrets) const {
  if (folder.empty()) return nullptr;
  std::vector<PhotoFile> files;
  files.reserve(items_.size());
  for (const Item& item : items_)
    files.push_back({item.is_in_memory() ? Path() : item.path, item.relative});
  return std::make_unique<OutputFolder>(folder, given_, files, holds, secrets);
}

std::vector<Path> paths_of(const Inputs& inputs) {
  std::vector<Path> paths;
  for (const Input& input : inputs) {
    if (!input.is_in_memory()) paths.push_back(input.path);
  }
  return paths;
}

}  // namespace facespan
