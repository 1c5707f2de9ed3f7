#include "facespan/gallery/ingest/library.h"

#include "facespan/gallery/contents.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/roots.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {

void drop_vanished_folders(Gallery& gallery) {
  for (const LibraryFolder& folder : library_folders(gallery)) {
    if (folder.files == 0 && !folder.in_reach)
      transact(gallery, [&] { drop_root(gallery, folder.path); });
  }
}

std::int64_t remove_folder(Gallery& gallery, const Path& folder) {
  const Path root = root_of(folder);
  std::vector<Path> paths;
  transact(gallery, [&] {
    paths = paths_at_or_below(gallery, root);
    bool is_known = !paths.empty();
    for (const LibraryFolder& one : library_folders(gallery)) {
      if (lies_within(one.path, root)) {
        drop_root(gallery, one.path);
        is_known = true;
      } else if (lies_within(root, one.path)) {
        throw InputError(
            "{} is a part of {}, and would come back with the next scan; remove that, and scan the "
            "parts that you want",
            root, one.path);
      }
    }
    if (!is_known) throw InputError("{} is not in the library", root);
    for (const Path& path : paths) drop_if_abandoned(gallery, *unlink_file(gallery, path));
    drop_folders_at_or_below(gallery, root);
  });
  return std::ssize(paths);
}

}  // namespace facespan
