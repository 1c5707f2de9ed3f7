#include "facespan/gallery/labels/identifying_paths.h"

#include "facespan/core/text.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/roots.h"

namespace facespan {
namespace {

using Words = std::vector<std::string>;

// Its runs of letters and of digits, without case: "laura" and "2019" of "Laura2019".
Words words_of(const std::string& text) {
  enum Kind { kMark, kLetter, kDigit };
  Words words;
  Kind before = kMark;
  for (const unsigned char byte : fold_case(text)) {
    const Kind kind = std::isdigit(byte)                  ? kDigit
                      : byte >= 128 || std::isalpha(byte) ? kLetter
                                                          : kMark;
    if (kind != kMark && kind != before) words.emplace_back();
    if (kind != kMark) words.back() += static_cast<char>(byte);
    before = kind;
  }
  return words;
}

std::string run_together(std::span<const std::string> words) {
  return fmt::to_string(fmt::join(words, ""));
}

// Whether the whole name stands in the path as words, apart or run together.
bool spells_out(const Words& path, const Words& name) {
  return !name.empty() && (!std::ranges::search(path, name).empty() ||
                           std::ranges::count(path, run_together(name)) > 0);
}

// Whether any part of it does, even within a word. Of the person's own photo, that is enough.
bool hints_at(const Words& path, const Words& name) {
  const std::string letters = run_together(path);
  return std::ranges::any_of(name, [&](const std::string& part) {
    return part.size() >= 3 && !std::isdigit(static_cast<unsigned char>(part[0])) &&
           letters.find(part) != std::string::npos;
  });
}

// The length of the folder that holds the whole collection.
std::size_t common_root(const Gallery& gallery) {
  const auto [first, last] = first_and_last_paths(gallery);
  const auto shared = std::ranges::mismatch(first, last).in1 - first.begin();
  return shared == 0 ? 0 : first.rfind('/', shared - 1);
}

void drop_emptied_folders(Gallery& gallery, const std::function<bool(const Path&)>& identifies) {
  for (const Path& folder : folder_searches(gallery) | std::views::keys) {
    if (identifies(folder) && !has_files_at_or_below(gallery, folder)) drop_folder(gallery, folder);
  }
  for (const Path& root : roots_of(gallery)) {
    if (identifies(root) && !has_files_at_or_below(gallery, root)) drop_root(gallery, root);
  }
}

}  // namespace

std::vector<Path> drop_identifying_paths(Gallery& gallery, const std::set<std::string>& names,
                                         const std::set<MediaId>& theirs) {
  std::vector<Words> spellings(names.size());
  std::ranges::transform(names, spellings.begin(), words_of);
  const auto identifies = [&](const std::string& path, bool is_theirs) {
    const Words words = words_of(path);
    return std::ranges::any_of(spellings, [&](const Words& name) {
      return spells_out(words, name) || (is_theirs && hints_at(words, name));
    });
  };
  // If it also holds other people, the folder of the whole collection (its owner's home, say) tells
  // nothing of a photo.
  const std::size_t root = gallery.encoder() ? common_root(gallery) : 0;

  std::vector<Path> kept;
  std::vector<StoredFile> dropped;
  for_each_file(gallery, [&](const StoredFile& file) {
    if (!identifies(file.stamp.path.native().substr(root), theirs.contains(file.media))) return;
    if (gallery.faces_in(file.media).empty()) {
      dropped.push_back(file);
    } else {
      kept.push_back(file.stamp.path);
    }
  });
  for (const StoredFile& file : dropped) {
    unlink_file(gallery, file.stamp.path);
    drop_if_abandoned(gallery, file.media);
  }
  for (const auto& [file, photo] : companions_at_or_below(gallery, "/")) {
    const std::optional<StoredFile> stored = stored_file(gallery, photo);
    const bool shares_root = file.path.native().starts_with(photo.native().substr(0, root));
    if (!stored || !identifies(file.path.native().substr(shares_root ? root : 0),
                               theirs.contains(stored->media)))
      continue;
    if (gallery.faces_in(stored->media).empty()) {
      drop_companion(gallery, file.path);
    } else {
      kept.push_back(file.path);
    }
  }
  drop_emptied_folders(gallery, [&](const Path& folder) { return identifies(folder, false); });
  // Without its exclusion, the next scan would read such a folder.
  for (const Path& folder : excluded_folders(gallery)) {
    const Path above = Library(gallery).root_above(folder);
    if (identifies(folder.native().substr(above.native().size()), false)) kept.push_back(folder);
  }
  return kept;
}

}  // namespace facespan
