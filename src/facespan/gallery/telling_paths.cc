#include "facespan/gallery/telling_paths.h"

#include "facespan/core/text.h"
#include "facespan/gallery/records.h"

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
  Sql ends(gallery, "SELECT min(path), max(path) FROM files");
  ends.executeStep();
  const std::string first = ends.text(0);
  const auto shared = std::ranges::mismatch(first, ends.text(1)).in1 - first.begin();
  return shared == 0 ? 0 : first.rfind('/', shared - 1);
}

}  // namespace

std::vector<Path> drop_telling_paths(Gallery& gallery, const std::set<std::string>& names,
                                     const std::set<MediaId>& theirs) {
  std::vector<Words> spellings(names.size());
  std::ranges::transform(names, spellings.begin(), words_of);
  const auto tells = [&](const std::string& path, bool is_theirs) {
    const Words words = words_of(path);
    return std::ranges::any_of(spellings, [&](const Words& name) {
      return spells_out(words, name) || (is_theirs && hints_at(words, name));
    });
  };
  // If it also holds other people, the folder of the whole collection (its owner's home, say) tells
  // nothing of a photo.
  const std::size_t root = gallery.encoder() ? common_root(gallery) : 0;

  std::vector<Path> kept;
  std::vector<std::pair<std::string, MediaId>> dropped;
  for (Sql files(gallery,
                 "SELECT path, media, EXISTS (SELECT 1 FROM faces WHERE media = files.media AND "
                 "state != ?) FROM files ORDER BY path",
                 FaceState::kNotAFace);
       files.executeStep();) {
    const std::string path = files.text(0);
    if (!tells(path.substr(root), theirs.contains(files.integer(1)))) continue;
    if (files.integer(2) != 0) {
      kept.emplace_back(path);
    } else {
      dropped.emplace_back(path, files.integer(1));
    }
  }
  for (const auto& [path, media] : dropped) {
    Sql(gallery, "DELETE FROM files WHERE path = ?", path).exec();
    drop_if_abandoned(gallery, media);
  }

  std::vector<std::string> folders;
  for (Sql query(gallery, "SELECT path FROM folders"); query.executeStep();) {
    if (tells(query.text(0), false)) folders.push_back(query.text(0));
  }
  for (const std::string& folder : folders) {
    Sql(gallery,
        "DELETE FROM folders WHERE path = ?1 AND NOT EXISTS (SELECT 1 FROM files WHERE " +
            kAtOrBelow + ")",
        folder)
        .exec();
  }
  return kept;
}

}  // namespace facespan
