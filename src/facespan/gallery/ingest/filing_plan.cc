#include "facespan/gallery/ingest/filing_plan.h"

#include <cerrno>
#include <map>
#include <set>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

using Lookup = std::map<std::string, std::vector<FiledPhoto>>;

std::span<const FiledPhoto> under(const Lookup& lookup, const std::string& key) {
  const auto found = lookup.find(key);
  return found == lookup.end() ? std::span<const FiledPhoto>() : found->second;
}

// Each name, as it was given and as its person is called now, with the hash of each of its photos.
using Wanted = std::set<std::pair<std::string, std::string>>;

bool bears_name_of(const FiledPhoto& stored, const FiledPhoto& photo) {
  return name_key(stored.person) == name_key(photo.person);
}

// Whatever a user has done to its label since, as that is their later word.
bool same_person(const FiledPhoto& stored, const FiledPhoto& photo) {
  return stored.filed_as == photo.filed_as || bears_name_of(stored, photo);
}

class Planner {
 public:
  // It reads only what concerns these photos, however large the gallery is.
  Planner(const Gallery& gallery, std::span<const LabelledPhoto> photos) {
    for (const LabelledPhoto& photo : photos) {
      const Path path = stored_path(photo.path);
      by_path_[path] = photos_filed_at(gallery, path);
    }
  }

  // Once each has been through identify().
  void look_for_copies(const Gallery& gallery, std::span<const Filing> filings) {
    const Snapshot snapshot(gallery);
    for (const Filing& filing : filings) {
      if (!by_hash_.contains(filing.photo.sha256))
        by_hash_[filing.photo.sha256] = photos_filed_like(gallery, filing.photo);
    }
  }

  FiledPhoto identify(const LabelledPhoto& given) const {
    check_photo_file(given.path);
    FiledPhoto photo{.person = clean_name(given.label),
                     .filed_as = name_key(given.label),
                     .file = FileStamp::of(given.path)};
    for (const FiledPhoto& stored : under(by_path_, photo.file.path.native())) {
      if (stored.file == photo.file) photo.sha256 = stored.sha256;
    }
    if (photo.sha256.empty()) photo.sha256 = sha256_of_file(given.path);
    return photo;
  }

  // Since when the photo has been enrolled under its name, if it has.
  std::optional<std::int64_t> filed_since(const FiledPhoto& photo) const {
    for (const FiledPhoto& stored : under(by_hash_, photo.sha256)) {
      if (stored.filed_as == photo.filed_as) return stored.filed_at;
    }
    return std::nullopt;
  }

  void settle(Filing& filing, const Wanted& wanted, bool replace_changed) const {
    const auto is_wanted = [&](const FiledPhoto& stored) {
      return wanted.contains({stored.filed_as, stored.sha256}) ||
             wanted.contains({name_key(stored.person), stored.sha256});
    };
    FiledPhoto& photo = filing.photo;
    const auto copies = under(by_hash_, photo.sha256);
    const bool is_elsewhere_too = std::ranges::any_of(copies, [&](const FiledPhoto& stored) {
      std::error_code unreachable;
      return stored.file.path != photo.file.path &&
             std::filesystem::exists(stored.file.path, unreachable);
    });
    for (const FiledPhoto& stored : copies) {
      if (stored.stored_face == 0) {
        if (!stored.search_was_limited) recognise(filing, stored, wanted);
      } else if (same_person(stored, photo)) {
        recognise(filing, stored, wanted);
      } else if (stored.content.face_count <= 1 && !is_wanted(stored) && !is_elsewhere_too) {
        filing.displaces.emplace_back(stored.stored_face, stored.box);
      }
    }
    photo.replaces = replace_changed;
    for (const FiledPhoto& stored : under(by_path_, photo.file.path.native())) {
      if (replace_changed && stored.filed_as == photo.filed_as && bears_name_of(stored, photo) &&
          !is_wanted(stored)) {
        filing.outdates.push_back(stored.stored_face);
      }
    }
  }

 private:
  static void recognise(Filing& filing, const FiledPhoto& stored, const Wanted& wanted) {
    FiledPhoto& photo = filing.photo;
    photo.media = stored.media;
    photo.box = stored.box;
    if (filing.state == Filing::State::kKnown) return;
    const bool is_newly_filed =
        stored.stored_face != 0 && !wanted.contains({stored.filed_as, stored.sha256});
    if (is_newly_filed) photo.stored_face = stored.stored_face;
    filing.state = stored.file == photo.file && !is_newly_filed ? Filing::State::kKnown
                                                                : Filing::State::kMoved;
  }

  Lookup by_path_;
  Lookup by_hash_;
};

}  // namespace

std::vector<Filing> plan_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 bool replace_changed, std::vector<Skipped>& skipped) {
  Planner planner(gallery, photos);
  std::vector<Filing> filings(photos.size());
  std::vector<std::string> causes(photos.size());
  Progress progress("Looking for new photos", std::ssize(photos));
  parallel_for(std::ssize(photos), [&](Index i) {
    try {
      filings[i] = {.given = photos[i], .photo = planner.identify(photos[i])};
    } catch (const PhotoError& error) {
      causes[i] = error.cause();
    }
    progress.advance();
  });
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (!causes[i].empty()) skipped.push_back({photos[i].path, causes[i]});
  }
  std::erase_if(filings, [](const Filing& filing) { return filing.photo.sha256.empty(); });
  planner.look_for_copies(gallery, filings);

  // The photos that a name had show whom it means, as a name that was given up may be in use again.
  std::map<std::string, std::int64_t> since;
  for (const Filing& filing : filings) {
    if (const auto edit = planner.filed_since(filing.photo)) {
      std::int64_t& earliest = since.try_emplace(filing.photo.filed_as, *edit).first->second;
      earliest = std::min(earliest, *edit);
    }
  }
  const auto renamings_of = [&](const FiledPhoto& photo) {
    if (since.contains(photo.filed_as))
      return Renamings::after(gallery, photo.person, since[photo.filed_as]);
    // With none, a folder still stands for its person, but a name that is typed may be someone new.
    return replace_changed ? Renamings::of(gallery, photo.person)
                           : Renamings::none(gallery, photo.person);
  };
  Wanted wanted;
  std::map<std::string, Renamings> renamings;  // From the first spelling of each name.
  for (Filing& filing : filings) {
    FiledPhoto& photo = filing.photo;
    if (!renamings.contains(photo.filed_as)) renamings[photo.filed_as] = renamings_of(photo);
    photo.renamings = renamings[photo.filed_as];
    photo.person = photo.renamings.name;
    if (!wanted.emplace(photo.filed_as, photo.sha256).second) filing.state = Filing::State::kCopy;
  }
  for (const Filing& filing : filings)
    wanted.emplace(name_key(filing.photo.person), filing.photo.sha256);
  for (Filing& filing : filings) {
    if (filing.state != Filing::State::kCopy) planner.settle(filing, wanted, replace_changed);
  }
  std::ranges::stable_sort(filings, natural_less, [](const Filing& filing) -> std::string_view {
    return filing.photo.person;
  });
  return filings;
}

}  // namespace facespan
