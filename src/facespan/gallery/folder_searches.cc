#include "facespan/gallery/folder_searches.h"

#include "facespan/core/json_values.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/database.h"
#include "facespan/media/image_file.h"

namespace facespan {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchOptions, min_size, max_size, count, step, skin)

std::string search_text(const ReaderOptions& options) {
  Json fields = options.search;
  if (options.detector.empty() && fields == Json(SearchOptions())) return "";
  const bool is_model = std::filesystem::is_regular_file(options.detector);
  fields["detector"] =
      is_model ? std::filesystem::canonical(options.detector).native() : options.detector;
  return json_text(fields);
}

ReaderOptions with_search(ReaderOptions options, const std::string& text) try {
  const Json fields = text.empty() ? Json() : Json::parse(text);
  options.search = text.empty() ? SearchOptions() : fields.get<SearchOptions>();
  options.detector = text.empty() ? "" : fields.at("detector").get<std::string>();
  return options;
} catch (const Json::exception&) {
  throw InputError("the options that a folder remembers are damaged; scan it with new ones");
}

FolderSearches::FolderSearches(const Gallery& gallery) {
  for (Sql query(gallery, "SELECT path, search FROM folders"); query.executeStep();) {
    searches_.emplace(query.text(0), query.text(1));
  }
}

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
    Sql(gallery, "DELETE FROM folders WHERE " + kAtOrBelow, root.native()).exec();
    *this = FolderSearches(gallery);
    if (of(root) == search) return;
    Sql(gallery, "INSERT INTO folders VALUES (?, ?)", root.native(), search).exec();
    searches_[root] = search;
  });
}

void FolderSearches::follow_move(Gallery& gallery, const Path& root,
                                 std::span<const PhotoFile> files) {
  constexpr int kFilesToGoBy = 20;
  const auto is_gone = [](const Path& path) {
    std::error_code unreachable;
    return !std::filesystem::exists(path, unreachable);
  };
  if (std::ranges::none_of(searches_ | std::views::keys, is_gone) ||
      Sql(gallery, "SELECT 1 FROM files WHERE " + kAtOrBelow, root.native()).first()) {
    return;
  }
  const auto is_below = [&](const PhotoFile& file) {
    return stored_path(file.path).native().starts_with(root.native() + '/');
  };
  for (const PhotoFile& file :
       files | std::views::filter(is_below) | std::views::take(kFilesToGoBy)) {
    if (!std::filesystem::is_regular_file(file.path)) continue;
    const FileStamp now = FileStamp::of(file.path);  // Moving a file keeps its time.
    Sql same(gallery, "SELECT path FROM files WHERE bytes = ? AND modified = ?", now.bytes,
             now.modified);
    const Path before = same.executeStep() ? same.text(0) : "";
    same.reset();
    if (before.empty() || !is_gone(before)) continue;
    remember(gallery, root, std::string(of(before)));
    return;
  }
}

}  // namespace facespan
