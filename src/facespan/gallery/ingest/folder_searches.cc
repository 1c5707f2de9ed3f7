#include "facespan/gallery/ingest/folder_searches.h"

#include "facespan/core/json_values.h"
#include "facespan/face/network_options_json.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/image_file.h"
#include "facespan/media/photo_files.h"

namespace facespan {

std::string search_text(const NetworkOptions& options) {
  Json fields = options.search;
  if (options.detector.empty() && options.search == SearchOptions()) return "";
  const bool is_model = std::filesystem::is_regular_file(options.detector);
  fields["detector"] =
      is_model ? std::filesystem::canonical(options.detector).native() : options.detector;
  return json_text(fields);
}

NetworkOptions with_search(NetworkOptions options, const std::string& text) try {
  const Json fields = text.empty() ? Json() : Json::parse(text);
  options.search = text.empty() ? SearchOptions() : fields.get<SearchOptions>();
  options.detector = text.empty() ? "" : fields.at("detector").get<std::string>();
  return options;
} catch (const Json::exception&) {
  throw InputError("the options that a folder remembers are damaged; scan it with new ones");
}

FolderSearches::FolderSearches(const Gallery& gallery, bool is_given)
    : searches_(folder_searches(gallery)), is_given_(is_given) {}

const std::string& FolderSearches::of(const Path& file) const {
  static const std::string defaults;
  for (Path folder = file; !searches_.empty(); folder = folder.parent_path()) {
    if (const auto found = searches_.find(folder); found != searches_.end()) return found->second;
    if (!folder.has_relative_path()) break;
  }
  return defaults;
}

void FolderSearches::remember(Gallery& gallery, const Path& root, const std::string& search) {
  transact(gallery, [&] {
    for (const Path& folder : folder_searches(gallery) | std::views::keys) {
      if (lies_within(folder, root)) drop_folder(gallery, folder);
    }
    searches_ = folder_searches(gallery);
    if (of(root) == search) return;
    add_folder(gallery, root, search);
    searches_[root] = search;
  });
}

void FolderSearches::follow_move(Gallery& gallery, const Path& root) {
  constexpr int kFilesToGoBy = 20;
  const auto is_gone = [](const Path& path) {
    std::error_code unreachable;
    return !std::filesystem::exists(path, unreachable);
  };
  if (std::ranges::none_of(searches_ | std::views::keys, is_gone) ||
      has_files_at_or_below(gallery, root) || !std::filesystem::is_directory(root)) {
    return;
  }
  int tried = 0;
  std::map<std::string, int> votes;
  walk_photos(root, Media::kPhotosAndVideos, [&](const PhotoFile& file) {
    if (!lies_within(stored_path(file.path), root) || !std::filesystem::is_regular_file(file.path))
      return true;
    // Moving a file keeps its time.
    const std::optional<Path> before = path_like(gallery, FileStamp::of(file.path));
    if (before && is_gone(*before)) ++votes[of(*before)];
    return ++tried < kFilesToGoBy;
  });
  for (const auto& [search, files] : votes) {
    if (2 * files >= tried) remember(gallery, root, search);
  }
}

}  // namespace facespan
