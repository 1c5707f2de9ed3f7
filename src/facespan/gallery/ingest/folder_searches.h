#pragma once

// How the files of each scanned folder are searched for faces.

#include <map>

#include "facespan/gallery/store/files.h"

namespace facespan {

// The detector and its limits as the gallery stores them: JSON, or nothing for the defaults.
std::string search_text(const NetworkOptions& options);

// `options` with the detector and limits of such a text.
NetworkOptions with_search(NetworkOptions options, const std::string& text);

class FolderSearches {
 public:
  // `is_given` says whether the user has said how this scan searches.
  FolderSearches(const Gallery& gallery, bool is_given);

  // That of the nearest folder above the file that has one.
  const std::string& of(const Path& file) const;

  // Passes the files that were searched as this one is to be. One whose search was not recorded
  // counts, unless a search is given.
  FileTest searched_like(const Path& file) const {
    return [&search = of(file), this](const StoredFile& stored) {
      return stored.is_scanned && (stored.search ? *stored.search == search : !is_given_);
    };
  }

  // From now on, for all that is at or below `root`.
  void remember(Gallery& gallery, const Path& root, const std::string& search);

  // If `root` is new to the gallery, and at least half of its first files come from a folder that
  // is gone, it takes that one's search.
  void follow_move(Gallery& gallery, const Path& root);

 private:
  std::map<Path, std::string> searches_;
  bool is_given_;
};

}  // namespace facespan
