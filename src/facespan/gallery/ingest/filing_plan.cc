#include "facespan/gallery/ingest/filing_plan.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

// Each name, as it was given and as its person is called now, with the hash of each of its photos.
using Wanted = std::set<std::pair<std::string, std::string>>;

std::vector<Filing> list_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 std::vector<Skipped>& skipped) {
  std::vector<Filing> filings;
  std::vector<FileStamp> files;
  for (const LabelledPhoto& photo : photos) {
    try {
      check_photo_file(photo.path);
      files.push_back(FileStamp::of(photo.path));
      filings.push_back({.given = photo, .filed_as = name_key(photo.label)});
    } catch (const PhotoError& error) {
      skipped.push_back({photo.path, error.cause()});
    }
  }
  const std::vector<PlannedFile> hashed = hash_files(gallery, files, Hashing::kAll);
  for (std::size_t i = 0; i < filings.size(); ++i) filings[i].file = hashed[i];
  return filings;
}

Renamings renamings_of(const Gallery& gallery, const std::string& name,
                       std::optional<EditId> since) {
  Renamings result{clean_name(name), since.value_or(newest_edit(gallery))};
  for (const StoredEdit& edit : renames_after(gallery, result.since)) {
    if (name_key(*edit.former_name) != name_key(result.name)) continue;
    result.steps.push_back(edit);
    result.name = edit.name.value_or("");
  }
  return result;
}

// `copies` are what the gallery has of the filing's photo.
void reconcile(const Gallery& gallery, Filing& filing, std::span<const StoredFiling> copies,
               const Wanted& wanted, bool replace_changed) {
  const auto is_filed = [&](const StoredFiling& stored) {
    return wanted.contains({stored.filed_as, stored.file.sha256});
  };
  const auto is_wanted = [&](const StoredFiling& stored) {
    return is_filed(stored) || wanted.contains({name_key(stored.person), stored.file.sha256});
  };
  const auto bears_name = [&](const StoredFiling& stored) {
    return name_key(stored.person) == name_key(filing.person.name);
  };
  const bool is_elsewhere_too = std::ranges::any_of(copies, [&](const StoredFiling& stored) {
    std::error_code unreachable;
    const Path& path = stored.file.stamp.path;
    return path != filing.file.stamp.path && std::filesystem::exists(path, unreachable);
  });

  std::set<Path> analysed;
  bool was_filed = false;
  for (const StoredFiling& stored : copies) {
    // Whatever a user has done to its label since, as that is their later word.
    const bool is_theirs = stored.filed_as == filing.filed_as || bears_name(stored);
    // A photo without a face is not read again, unless its search had limits.
    if (stored.face == 0 ? stored.file.search.value_or("").empty() : is_theirs) {
      analysed.insert(stored.file.stamp.path);
      was_filed |= is_filed(stored);
      filing.box = stored.box;
      filing.named_by_hand = was_filed ? 0 : stored.face;
    } else if (stored.face != 0 && stored.face_count <= 1 && !is_wanted(stored) &&
               !is_elsewhere_too) {
      filing.displaces.push_back(stored);
    }
  }
  filing.file.choose_step(
      gallery, [&](const StoredFile& file) { return analysed.contains(file.stamp.path); });

  for (const StoredFiling& stored : filings_at(gallery, filing.file.stamp.path)) {
    if (replace_changed && stored.filed_as == filing.filed_as && bears_name(stored) &&
        !is_wanted(stored))
      filing.outdates.push_back(stored.face);
  }
}

}  // namespace

std::map<std::string, std::vector<StoredFiling>> stored_like(const Gallery& gallery,
                                                             std::span<const Filing> filings) {
  const Snapshot snapshot(gallery);
  std::map<std::string, std::vector<StoredFiling>> stored;
  for (const Filing& filing : filings) {
    const PlannedFile& file = filing.file;
    if (!stored.contains(file.sha256))
      stored[file.sha256] = filings_with_content(gallery, file.stamp.bytes, file.sha256);
  }
  return stored;
}

std::vector<Filing> plan_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 bool replace_changed, std::vector<Skipped>& skipped) {
  std::vector<Filing> filings = list_filings(gallery, photos, skipped);
  const Snapshot snapshot(gallery);
  const auto stored = stored_like(gallery, filings);

  // The photos that a name had show whom it means, as a name that was given up may be in use again.
  std::map<std::string, std::optional<EditId>> since;
  for (const Filing& filing : filings) {
    const auto& copies = stored.at(filing.file.sha256);
    const auto filed = std::ranges::find(copies, filing.filed_as, &StoredFiling::filed_as);
    std::optional<EditId>& earliest = since[filing.filed_as];
    if (filed != copies.end())
      earliest = std::min(earliest.value_or(filed->filed_at), filed->filed_at);
  }

  Wanted wanted;
  std::map<std::string, Renamings> people;  // From the first spelling of each name.
  for (Filing& filing : filings) {
    const std::string& key = filing.filed_as;
    if (!people.contains(key)) {
      // With no such photo, a folder still stands for its person, but a name that is typed may be
      // someone new.
      if (!since[key] && replace_changed) since[key] = first_filed_at(gallery, key);
      people[key] = renamings_of(gallery, filing.given.label, since[key]);
    }
    filing.person = people[key];
    filing.is_copy = !wanted.emplace(key, filing.file.sha256).second && !filing.file.sha256.empty();
  }
  for (const Filing& filing : filings)
    wanted.emplace(name_key(filing.person.name), filing.file.sha256);
  for (Filing& filing : filings) {
    if (!filing.is_copy)
      reconcile(gallery, filing, stored.at(filing.file.sha256), wanted, replace_changed);
  }
  std::ranges::stable_sort(filings, natural_less, [](const Filing& filing) -> std::string_view {
    return filing.person.name;
  });
  return filings;
}

}  // namespace facespan
