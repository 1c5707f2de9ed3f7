#include "facespan/server/publication.h"

#include <chrono>
#include <set>

#include "facespan/core/error.h"
#include "facespan/core/installation.h"

namespace facespan::server {
namespace {

namespace fs = std::filesystem;

Path new_private_folder() {
  fs::create_directories(cache_folder());
  std::string name = cache_folder() / "publish-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw InputError("cannot make a folder in {}", cache_folder());
  return name;
}

void remove_folder(const Path& folder) {
  std::error_code gone;
  fs::remove_all(folder, gone);
}

}  // namespace

// Ids begin at the time, so that what a page remembers of an earlier run fits no copy of this one.
Publication::Publication(Recognizer& recognizer)
    : recognizer_(recognizer),
      next_id_(std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1)) {
}

Publication::~Publication() { remove_folder(folder_); }

std::vector<FileResult> Publication::write(const Inputs& files, IdentifyOptions options) {
  {
    const std::scoped_lock lock(mutex_);
    if (folder_.empty()) folder_ = new_private_folder();
    options.blur = folder_ / "new";
  }
  remove_folder(options.blur);
  return files.empty() ? std::vector<FileResult>() : recognizer_.identify(files, options).files;
}

Publication::Copy Publication::stored(const StoredMedia& media, FileResult result) {
  Copy copy{next_id_++, media, std::move(result)};
  const Path place = folder_ / std::to_string(copy.id) / copy.file().filename();
  fs::create_directory(place.parent_path());
  fs::rename(std::exchange(copy.result.masks->copy, place), place);
  return copy;
}

std::vector<Skipped> Publication::make(std::span<const MediaId> media, bool solid, bool mute) {
  std::vector<StoredMedia> originals;
  Inputs files;
  for (const MediaId id : media) {
    const auto [original, file] = Collection(recognizer_).file_of(id);
    originals.push_back(original);
    files.emplace_back(file);
  }
  const std::vector<std::string> agreed = recognizer_.agree({});
  std::vector<FileResult> results = write(files, {.solid = solid, .agreed = true, .mute = mute});

  const std::scoped_lock lock(mutex_);
  discard();
  agreed_ = agreed;
  style_ = {.solid = solid, .mute = mute};
  std::vector<Skipped> skipped;
  for (const FileResult& result : results) {
    if (result.masks)
      copies_.push_back(stored(originals.at(result.input), result));
    else
      skipped.push_back({result.path, result.error});
  }
  return skipped;
}

void Publication::correct(std::int64_t id, Masks masks) {
  const Copy old = copy(id);
  masks.original = old.result.masks->original;
  masks.sha256 = old.result.masks->sha256;
  IdentifyOptions options = style_;
  options.masks = {masks};
  const FileResult result = write({old.result.path}, options).at(0);
  if (!result.masks) throw PhotoError(result.path, result.error);

  const std::scoped_lock lock(mutex_);
  const auto place = find(id);
  *place = stored(old.media, result);
  remove_folder(old.file().parent_path());
}

std::vector<Publication::Copy>::iterator Publication::find(std::int64_t id) {
  const auto place = std::ranges::find(copies_, id, &Copy::id);
  if (place == copies_.end()) throw InputError("that copy has been replaced or discarded");
  return place;
}

void Publication::drop_if_withdrawn() {
  const std::vector<std::string> now = recognizer_.agree({});
  const std::set<std::string> still(now.begin(), now.end());
  if (!std::ranges::all_of(agreed_, [&](const std::string& name) { return still.contains(name); }))
    discard();
}

std::vector<Publication::Copy> Publication::copies() {
  const std::scoped_lock lock(mutex_);
  drop_if_withdrawn();
  return copies_;
}

Publication::Copy Publication::copy(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  drop_if_withdrawn();
  return *find(id);
}

void Publication::discard() {
  const std::scoped_lock lock(mutex_);
  for (const Copy& old : std::exchange(copies_, {})) remove_folder(old.file().parent_path());
  agreed_.clear();
}

}  // namespace facespan::server
