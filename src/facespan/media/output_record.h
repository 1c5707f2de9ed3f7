#pragma once

#include <map>
#include <mutex>
#include <set>

#include "facespan/core/atomic_file.h"
#include "facespan/core/folder_lock.h"

namespace facespan {

using Digest = std::uint64_t;
Digest digest_of(std::string_view text);

// What facespan has written into a folder, kept in a hidden file there. Such a folder gets
// published, so the record holds only numbers. A `place` is a path within the folder. Threads may
// share one. Its functions throw InputError if the folder cannot be written.
class OutputRecord {
 public:
  // What a file was made from.
  struct Origin {
    Digest job = 0;      // Runs of one job answer for the same files.
    Digest source = 0;   // The input.
    Digest version = 0;  // Its state.

    auto operator<=>(const Origin&) const = default;
  };

  struct Entry {
    Digest content = 0;
    Origin origin;
    bool is_finished = false;  // Not if its run was cut off, or still runs.

    auto operator<=>(const Entry&) const = default;
  };

  struct File {
    Path place;
    Entry entry;
  };

  // Whether other runs may write to the folder meanwhile, or must wait.
  enum class Turns { kTogether, kAlone };

  OutputRecord(Path folder, Turns turns);  // Makes the folder.

  const Path& folder() const { return folder_; }
  bool lists(const Path& place) const;
  bool is_as_written(const Path& place) const;

  // Throws InputError unless the file is absent, is as it was written, or is not listed and has the
  // `mark`.
  void require_replaceable(const Path& place, std::string_view mark) const;

  // Throws InputError, with its name, if any file but a system's clutter is not one that `is_own`.
  void require_only(const std::function<bool(const Path& place)>& is_own) const;

  // What a file takes from its original: who may read it, and perhaps its time.
  struct Original {
    Path path;
    bool gives_time = false;
  };

  void write(const Path& place, const Origin& origin, const std::function<void(AtomicFile&)>& fill,
             const Original& original);
  void write(const Path& place, const Origin& origin, std::string_view bytes,
             const Original& original);
  void adopt(const Path& place, const Origin& origin,
             const Original& original);  // One that has just been written.
  void share(const Path& place,
             const Origin& origin);  // Another job's, which then stays while either wants it.

  void take_for_own(const Path& place);  // A file that an earlier run wrote without a record.

  // Of earlier runs, those that are still there and were not written again.
  std::vector<File> earlier(const std::function<bool(const Entry&)>& is_wanted) const;

  // Removes files that are no longer due. One that a user has changed, or that cannot be made
  // again, may be the only one of its kind, so it stays and is returned.
  std::vector<Skipped> remove(std::span<const File> stale,
                              const std::function<bool(const Origin&)>& can_be_made_again);

  void finish();

 private:
  using Entries = std::set<std::pair<Digest, Entry>>;  // By their places.

  Entries read() const;
  std::vector<Entry> entries_at(const Path& place) const;
  void add(const Path& place, const Origin& origin, const Path& content);

  Path folder_;
  std::optional<FolderLock> alone_;
  Entries earlier_;

  mutable std::mutex mutex_;
  Entries added_;
  Entries removed_;
  std::set<Digest> rewritten_;  // Places.
};

}  // namespace facespan
