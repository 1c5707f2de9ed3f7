#include "facespan/gallery/interchange/copy_hits.h"

#include <set>

#include "facespan/core/atomic_file.h"
#include "facespan/core/hash.h"
#include "facespan/gallery/contents.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

bool same_bytes(const Path& a, const Path& b) {
  return fs::is_regular_file(b) && fs::file_size(a) == fs::file_size(b) &&
         sha256_of_file(a) == sha256_of_file(b);
}

void copy_into(const Path& file, const Path& folder) {
  Path target = folder / file.filename();
  for (int number = 2; fs::exists(fs::symlink_status(target)); ++number) {
    if (same_bytes(file, target)) return;
    target = folder / numbered_name(file, number);
  }
  AtomicFile output(target);
  std::error_code error;
  fs::copy_file(file, output.path(), fs::copy_options::overwrite_existing, error);
  if (error) throw InputError("cannot copy {} to {}: {}", file, target, error.message());
  output.finish();
}

}  // namespace

std::vector<Skipped> copy_hits(const Gallery& gallery, const Found& found, const Path& folder) {
  make_folder(folder);
  std::vector<Skipped> skipped;
  std::set<MediaId> copied;
  for (const Hit& hit : found.hits) {
    if (!copied.insert(hit.face.media).second) continue;
    try {
      copy_into(current_file(gallery, hit.face.paths), folder);
    } catch (const PhotoError& error) {
      skipped.push_back({hit.face.paths.back(), error.cause()});
    }
  }
  return skipped;
}

}  // namespace facespan
