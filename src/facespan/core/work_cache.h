#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

// Results that are slow to compute, kept on disk for the next run. They come from users' photos, so
// only the owner can read them and `forget` empties the cache. It never fails a job: what cannot be
// kept or read is computed again. Threads and processes may share it.
class WorkCache {
 public:
  static constexpr std::uintmax_t kMostBytes = std::uintmax_t{2} << 30U;

  // The user's own, in the cache folder.
  static const WorkCache& shared();

  WorkCache(Path folder, std::uintmax_t most_bytes);

  // `key` must spell out everything that the value depends on.
  std::optional<std::string> find(std::string_view key) const;

  // Past the size limit, the entries that were used longest ago make room.
  void keep(std::string_view key, std::string_view value) const;

  // Removes what was kept before the call, while others may go on keeping. Throws InputError if
  // some of that is left.
  void clear() const;

 private:
  void trim() const;

  Path folder_;
  std::uintmax_t most_bytes_;
  mutable std::mutex mutex_;
  mutable std::uintmax_t room_ = 0;  // What may be written before the folder is measured again.
};

}  // namespace facespan
