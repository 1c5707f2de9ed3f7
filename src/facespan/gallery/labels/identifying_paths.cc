#include "facespan/gallery/labels/identifying_paths.h"

#include "facespan/core/text.h"
#include "facespan/core/words.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/gallery/store/roots.h"

namespace facespan {
namespace {

// The length of the folder that holds the whole collection.
std::size_t common_root(const Gallery& gallery) {
  const auto [first, last] = first_and_last_paths(gallery);
  const auto shared = std::ranges::mismatch(first, last).in1 - first.begin();
  return shared == 0 ? 0 : first.rfind('/', shared - 1);
}

void drop_emptied_folders(Gallery& gallery, const std::function<bool(const Path&)>& identifies) {
  for (const Path& folder : folder_searches(gallery) | std::views::keys) {
    if (identifies(folder) && !has_files_at_or_below(gallery, folder)) drop_folder(gallery, folder);
  }
  for (const Path& root : roots_of(gallery)) {
    if (identifies(root) && !has_files_at_or_below(gallery, root)) drop_root(gallery, root);
  }
}

void drop_outputs(Gallery& gallery, const std::set<std::string>& names,
                  const std::function<bool(const Path&)>& identifies) {
  for (const auto& [output, people] : recorded_outputs(gallery)) {
    const bool tells = identifies(output);
    for (const std::string& key : people) {
      if (tells || names.contains(key)) drop_output(gallery, output, key);
    }
  }
}

}  // namespace

std::vector<Path> drop_identifying_paths(Gallery& gallery, const std::set<std::string>& names,
                                         const std::set<MediaId>& theirs) {
  const std::vector<NamePattern> patterns(names.begin(), names.end());
  const auto identifies = [&](const std::string& path, bool is_theirs) {
    const Words words = words_of(path);
    // Of the person's own photo, a part of the name is enough.
    return std::ranges::any_of(patterns, [&](const NamePattern& name) {
      return name.is_spelt_in(words) || (is_theirs && name.is_hinted_in(words));
    });
  };
  // If it also holds other people, the folder of the whole collection (its owner's home, say) tells
  // nothing of a photo.
  const std::size_t root = gallery.encoder() ? common_root(gallery) : 0;

  const std::string first_path = first_and_last_paths(gallery).first;
  std::vector<Path> kept;
  std::vector<StoredFile> dropped;
  for_each_file(gallery, [&](const StoredFile& file) {
    if (!identifies(file.stamp.path.native().substr(root), theirs.contains(file.media))) return;
    if (gallery.faces_in(file.media).empty()) {
      dropped.push_back(file);
    } else {
      kept.push_back(file.stamp.path);
    }
  });
  for (const StoredFile& file : dropped) {
    unlink_file(gallery, file.stamp.path);
    drop_if_abandoned(gallery, file.media);
  }
  for (const auto& [file, photo] : companions_at_or_below(gallery, "/")) {
    const std::optional<StoredFile> stored = stored_file(gallery, photo);
    const bool shares_root = file.path.native().starts_with(photo.native().substr(0, root));
    if (!stored || !identifies(file.path.native().substr(shares_root ? root : 0),
                               theirs.contains(stored->media)))
      continue;
    if (gallery.faces_in(stored->media).empty()) {
      drop_companion(gallery, file.path);
    } else {
      kept.push_back(file.path);
    }
  }
  drop_emptied_folders(gallery, [&](const Path& folder) { return identifies(folder, false); });
  drop_outputs(gallery, names, [&](const Path& output) {
    const bool is_below_root = lies_within(output, first_path.substr(0, root));
    return identifies(output.native().substr(is_below_root ? root : 0), false);
  });
  const Library library(gallery);
  // Without its exclusion, the next scan would read such a folder.
  for (const Path& folder : excluded_folders(gallery)) {
    const Path above = library.root_above(folder);
    if (identifies(folder.native().substr(above.native().size()), false)) kept.push_back(folder);
  }
  return kept;
}

}  // namespace facespan
