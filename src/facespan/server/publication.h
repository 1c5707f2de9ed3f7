#pragma once

#include <mutex>

#include "facespan/tasks/collection.h"

namespace facespan::server {

// The blurred copies that wait to be checked and downloaded. They lie in a private folder, which
// goes with this. Any thread may call it, but only one at a time may make or correct copies.
class Publication {
 public:
  struct Copy {
    std::int64_t id = 0;  // A corrected one has a new id.
    StoredMedia media;
    FileResult result;  // With its masks.

    const Path& file() const { return result.masks->copy; }
  };

  explicit Publication(Recognizer& recognizer);
  Publication(const Publication&) = delete;
  Publication& operator=(const Publication&) = delete;
  ~Publication();

  // In place of all earlier ones. They show only the people who have agreed. Returns the files that
  // got no copy.
  std::vector<Skipped> make(std::span<const MediaId> media, bool solid, bool mute);

  // Makes one anew, with the `hidden` and `visible` of these masks.
  void correct(std::int64_t id, Masks masks);

  // There are none once someone has withdrawn who had agreed when they were made.
  std::vector<Copy> copies();
  Copy copy(std::int64_t id);  // Throws InputError if that is none of them.

  void discard();

 private:
  std::vector<FileResult> write(const Inputs& files, IdentifyOptions options);
  Copy stored(const StoredMedia& media, FileResult result);
  std::vector<Copy>::iterator find(std::int64_t id);
  void drop_if_withdrawn();

  Recognizer& recognizer_;
  IdentifyOptions style_;
  std::int64_t next_id_;

  std::recursive_mutex mutex_;
  Path folder_;
  std::vector<std::string> agreed_;
  std::vector<Copy> copies_;
};

}  // namespace facespan::server
