#include "facespan/gallery/interchange/holders.h"

#include "facespan/core/folder_lock.h"
#include "facespan/core/parallel.h"
#include "facespan/core/text.h"
#include "facespan/gallery/interchange/sidecar.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/outputs.h"

namespace facespan {
namespace {

// Returns whether it had any of them.
bool remove_names(Xmp& xmp, const std::set<std::string>& keys) {
  const KeywordTest is_theirs = [&](const std::string& text) {
    return is_utf8(text) && keys.contains(name_key(text));
  };
  const bool had_region =
      !xmp.remove_regions([&](const Region& region) { return is_theirs(region.name); }).empty();
  return xmp.remove_keywords(is_theirs) || had_region;
}

// Of every photo, as one may still have a name that the gallery has since taken back.
std::set<Path> sidecars_of_photos(const Gallery& gallery) {
  std::vector<Path> paths;
  for_each_file(gallery, [&](const StoredFile& file) { paths.push_back(file.stamp.path); });
  parallel_for(std::ssize(paths), [&](Index i) { paths[i] = sidecar_of(paths[i]).value_or(""); });
  std::erase(paths, Path());
  return {paths.begin(), paths.end()};
}

}  // namespace

Holders find_holders(const Gallery& gallery, const std::set<std::string>& keys) {
  Holders holders;
  std::set<Path> sidecars = sidecars_of_photos(gallery);
  const PeopleByOutput outputs = recorded_outputs(gallery);
  for (const auto& [path, people] : outputs) {
    if (std::ranges::find_first_of(people, keys) == people.end() || is_deleted(path)) continue;
    if (extension_of(path) != ".xmp") {
      holders.outputs.push_back(path);
    } else if (std::error_code unplugged; std::filesystem::exists(path, unplugged)) {
      sidecars.insert(path);
    } else {
      holders.sidecars.push_back(path);
    }
  }
  for (const Path& sidecar : sidecars) {
    try {
      Xmp xmp = read_sidecar(sidecar);
      const bool is_own =
          outputs.contains(sidecar) ||
          std::ranges::any_of(xmp.regions(), [](const Region& one) { return !one.mark.empty(); });
      if (remove_names(xmp, keys))
        (is_own ? holders.own_sidecars : holders.sidecars).push_back(sidecar);
    } catch (const InputError&) {
      if (outputs.contains(sidecar)) holders.sidecars.push_back(sidecar);  // There is no telling.
    }
  }
  return holders;
}

std::vector<Skipped> clean_sidecars(Holders& holders, const std::set<std::string>& keys) {
  std::vector<Skipped> failures;
  std::erase_if(holders.own_sidecars, [&](const Path& sidecar) {
    try {
      const FolderLock lock(FolderLock::folder_of(sidecar));
      if (Xmp xmp = read_sidecar(sidecar); remove_names(xmp, keys))
        write_file(sidecar, xmp.sidecar_text());
      return false;
    } catch (const InputError& error) {
      holders.sidecars.push_back(sidecar);
      failures.push_back({sidecar, error.what()});
      return true;
    }
  });
  return failures;
}

}  // namespace facespan
