#include "facespan/core/work_cache.h"

#include <glib.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "facespan/core/error.h"
#include "facespan/core/hash.h"
#include "facespan/core/installation.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// An entry starts with the hash of the rest, so one that a crash cut short is seen to be.
constexpr std::size_t kHashLength = 64;

std::uintmax_t size_on_disk(std::uintmax_t bytes) {
  constexpr std::uintmax_t kBlock = 4096;
  return (bytes + kBlock - 1) / kBlock * kBlock;
}

}  // namespace

const WorkCache& WorkCache::shared() {
  static const WorkCache cache(cache_folder() / "work", kMostBytes);
  return cache;
}

WorkCache::WorkCache(Path folder, std::uintmax_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {}

std::optional<std::string> WorkCache::find(std::string_view key) const {
  const Path path = folder_ / sha256(key);
  g_autofree gchar* bytes = nullptr;
  gsize size = 0;
  if (!g_file_get_contents(path.c_str(), &bytes, &size, nullptr) || size < kHashLength)
    return std::nullopt;
  std::string value(bytes + kHashLength, size - kHashLength);
  if (sha256(value) != std::string_view(bytes, kHashLength)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return value;
}

void WorkCache::keep(std::string_view key, std::string_view value) const {
  const std::string entry = sha256(value).append(value);
  const std::uintmax_t size = size_on_disk(entry.size());
  if (size > most_bytes_ / 4 || g_mkdir_with_parents(folder_.c_str(), 0700) != 0) return;
  const std::scoped_lock lock(mutex_);
  if (room_ < size) trim();
  room_ -= size;
  g_file_set_contents_full(
      (folder_ / sha256(key)).c_str(), entry.data(), std::ssize(entry),
      GFileSetContentsFlags(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING),
      0600, nullptr);
}

void WorkCache::clear() const {
  std::error_code error;
  const auto check = [&] {
    if (error && error != std::errc::no_such_file_or_directory)
      throw InputError("cannot empty the cache {}: {}", folder_, error.message());
  };
  const std::vector<Path> entries(fs::directory_iterator(folder_, error), {});
  check();
  for (const Path& entry : entries) {
    fs::remove_all(entry, error);
    check();
  }
  rmdir(folder_.c_str());  // It stays if another command has written to it since.
}

// Down to three quarters of the limit, so that it is seldom needed.
void WorkCache::trim() const {
  std::vector<std::tuple<fs::file_time_type, Path, std::uintmax_t>> entries;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, gone)) {
    const std::uintmax_t size = entry.file_size(gone);
    if (!gone) entries.emplace_back(entry.last_write_time(gone), entry.path(), size_on_disk(size));
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, path, size] : entries) {
    total += size;
    if (total > most_bytes_ / 4 * 3) fs::remove(path, gone);
  }
  room_ = most_bytes_ - std::min(total, most_bytes_ / 4 * 3);
}

}  // namespace facespan
