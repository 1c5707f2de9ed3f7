#include "facespan/media/output_record.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecordName = ".facespan-outputs";

Digest start_of_hash(const std::string& hash) {
  return std::stoull(hash.substr(0, 16), nullptr, 16);
}

// It starts a line, so that it is whole even after one that a kill cut short.
std::string record_line(Digest place, const OutputRecord::Entry& entry) {
  const auto& [job, source, version] = entry.origin;
  return fmt::format("\n{:x} {:x} {:x} {:x} {:x} {:d}", place, entry.content, job, source, version,
                     entry.is_finished);
}

// Until `take` returns false. Links to folders are not followed.
void walk_places(const Path& folder, const std::function<bool(const Path&)>& take) {
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (is_system_clutter(*entry)) {
      entry.disable_recursion_pending();
    } else if (!fs::is_directory(entry->symlink_status()) &&
               !take(entry->path().lexically_relative(folder))) {
      return;
    }
  }
}

// With what a file manager has left there, which may be thumbnails of the files that have gone.
void remove_emptied_folders(const Path& folder, const Path& place) {
  const auto is_residue = [](const Path& file) {
    return file.filename() == ".DS_Store" || fold_case(file.filename().native()) == "thumbs.db";
  };
  for (Path above = place.parent_path(); !above.empty(); above = above.parent_path()) {
    std::error_code error;
    if (!std::ranges::all_of(fs::directory_iterator(folder / above, error), is_residue) || error)
      return;
    fs::remove_all(folder / above, error);
  }
}

// Not every file system keeps modes, so failures are let pass.
void take_after(const Path& file, const OutputRecord::Original& original) {
  std::error_code ignored;
  const fs::file_status status = fs::status(original.path, ignored);
  if (!fs::is_regular_file(status)) return;
  const fs::perms denied = (fs::perms::group_all | fs::perms::others_all) & ~status.permissions();
  fs::permissions(file, denied, fs::perm_options::remove, ignored);
  if (original.gives_time)
    fs::last_write_time(file, fs::last_write_time(original.path, ignored), ignored);
}

}  // namespace

Digest digest_of(std::string_view text) { return start_of_hash(sha256(text)); }

OutputRecord::OutputRecord(Path folder, Turns turns) : folder_(std::move(folder)) {
  make_folder(folder_);
  if (turns == Turns::kAlone) alone_.emplace(folder_);
  earlier_ = read();
}

OutputRecord::Entries OutputRecord::read() const {
  Entries entries;
  std::ifstream file(folder_ / kRecordName);
  for (std::string line; std::getline(file, line);) {
    Digest place = 0;
    Entry entry;
    auto& [job, source, version] = entry.origin;
    if (std::istringstream(line) >> std::hex >> place >> entry.content >> job >> source >>
        version >> entry.is_finished)
      entries.emplace(place, entry);
  }
  return entries;
}

std::vector<OutputRecord::Entry> OutputRecord::entries_at(const Path& place) const {
  const Digest key = digest_of(place.native());
  std::vector<Entry> entries;
  for (auto one = earlier_.lower_bound({key, {}}); one != earlier_.end() && one->first == key;
       ++one)
    entries.push_back(one->second);
  return entries;
}

bool OutputRecord::lists(const Path& place) const { return !entries_at(place).empty(); }

bool OutputRecord::is_as_written(const Path& place) const {
  const std::vector<Entry> entries = entries_at(place);
  std::error_code absent;
  return !entries.empty() && fs::is_regular_file(folder_ / place, absent) &&
         std::ranges::count(entries, start_of_hash(sha256_of_file(folder_ / place)),
                            &Entry::content) > 0;
}

void OutputRecord::require_replaceable(const Path& place, std::string_view mark) const {
  facespan::require_replaceable(folder_ / place, mark);
  if (!lists(place) || !has_mark(folder_ / place, mark) || is_as_written(place)) return;
  throw InputError("{} was changed after it was written; choose another folder, or remove it first",
                   folder_ / place);
}

void OutputRecord::require_only(const std::function<bool(const Path&)>& is_own) const {
  walk_places(folder_, [&](const Path& place) {
    if (is_own(place)) return true;
    throw InputError(
        "{} is not an empty folder, nor an earlier output as it was written, for it holds {}; name "
        "a new one",
        folder_, place);
  });
}

// At once, so that a run that is killed leaves no file that the next takes for a user's.
void OutputRecord::add(const Path& place, const Origin& origin, const Path& content) {
  const Digest key = digest_of(place.native());
  const Entry entry{start_of_hash(sha256_of_file(content)), origin, true};
  const std::scoped_lock lock(mutex_);
  added_.emplace(key, entry);
  if (earlier_.contains({key, entry}) && !removed_.contains({key, entry})) return;
  std::optional<FolderLock> turn;
  if (!alone_) turn.emplace(folder_);
  if (!(std::ofstream(folder_ / kRecordName, std::ios::app)
        << record_line(key, {entry.content, origin}) << std::flush))
    throw InputError("cannot write to {}: {}", folder_, std::strerror(errno));
}

void OutputRecord::write(const Path& place, const Origin& origin,
                         const std::function<void(AtomicFile&)>& fill, const Original& original) {
  AtomicFile file(folder_ / place);
  fill(file);
  take_after(file.path(), original);
  add(place, origin, file.path());
  file.finish();
  const std::scoped_lock lock(mutex_);
  rewritten_.insert(digest_of(place.native()));
}

void OutputRecord::write(const Path& place, const Origin& origin, std::string_view bytes,
                         const Original& original) {
  write(place, origin, [&](AtomicFile& file) { file.write(bytes); }, original);
}

void OutputRecord::adopt(const Path& place, const Origin& origin, const Original& original) {
  take_after(folder_ / place, original);
  add(place, origin, folder_ / place);
  const std::scoped_lock lock(mutex_);
  rewritten_.insert(digest_of(place.native()));
}

void OutputRecord::share(const Path& place, const Origin& origin) {
  add(place, origin, folder_ / place);
}

void OutputRecord::take_for_own(const Path& place) {
  earlier_.emplace(digest_of(place.native()),
                   Entry{start_of_hash(sha256_of_file(folder_ / place))});
}

std::vector<OutputRecord::File> OutputRecord::earlier(
    const std::function<bool(const Entry&)>& is_wanted) const {
  const std::scoped_lock lock(mutex_);
  std::multimap<Digest, Entry> sought;
  for (const auto& [place, entry] : earlier_) {
    if (!rewritten_.contains(place) && !removed_.contains({place, entry}) && is_wanted(entry))
      sought.emplace(place, entry);
  }
  std::vector<File> files;
  if (sought.empty()) return files;
  walk_places(folder_, [&](const Path& place) {
    const auto [first, last] = sought.equal_range(digest_of(place.native()));
    for (const auto& [key, entry] : std::ranges::subrange(first, last))
      files.push_back({place, entry});
    return files.size() < sought.size();
  });
  std::ranges::stable_sort(files, {}, &File::place);
  return files;
}

std::vector<Skipped> OutputRecord::remove(
    std::span<const File> stale, const std::function<bool(const Origin&)>& can_be_made_again) {
  std::vector<Skipped> left;
  std::int64_t count = 0;
  for (const auto& [place, entry] : stale) {
    const Path path = folder_ / place;
    const Digest key = digest_of(place.native());
    const auto wants_it_too = [&](const Entry& other) {
      return other.origin.job != entry.origin.job && other.content == entry.content &&
             !removed_.contains({key, other});
    };
    if (!left.empty() && left.back().path == path) continue;
    if (fs::exists(path) && std::ranges::none_of(entries_at(place), wants_it_too)) {
      const char* cause = !is_as_written(place) ? "you have changed it"
                          : !can_be_made_again(entry.origin)
                              ? "its original is gone or cannot be read"
                              : nullptr;
      if (cause) {
        left.push_back(
            {path,
             fmt::format("it no longer belongs in {}, but {}; delete it, or move it elsewhere",
                         folder_, cause)});
        continue;
      }
      if (std::error_code error; !fs::remove(path, error) && error)
        throw InputError("cannot remove {}: {}", path, error.message());
      remove_emptied_folders(folder_, place);
      ++count;
    }
    removed_.emplace(key, entry);
  }
  if (count > 0)
    note("Removed {} from {} that no longer belonged there.", counted(count, "earlier file"),
         folder_);
  return left;
}

void OutputRecord::finish() {
  std::optional<FolderLock> turn;
  if (!alone_) turn.emplace(folder_);
  const Entries before = read();  // Other runs may have added to it.
  Entries entries = before;
  std::erase_if(entries, [&](const auto& one) {
    const auto& [place, entry] = one;
    return rewritten_.contains(place) || removed_.contains(one) ||
           added_.contains({place, {entry.content, entry.origin, true}});
  });
  entries.insert(added_.begin(), added_.end());
  if (entries == before) return;
  std::string text;
  for (const auto& [place, entry] : entries) text += record_line(place, entry);
  write_file(folder_ / kRecordName, text);
}

}  // namespace facespan
