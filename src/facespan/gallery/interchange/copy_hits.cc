#include "facespan/gallery/interchange/copy_hits.h"

#include <fstream>

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media.h"
#include "facespan/media/outputs.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// Throws PhotoError.
Path original_among(const Gallery& gallery, const OutputRecord& record, std::vector<Path> paths) {
  std::erase_if(paths, [&](const Path& path) { return is_copy_in(record, path); });
  return current_file(gallery, paths);
}

bool is_copy_of(const Path& file, Location location, const Path& other) {
  bool is_same = fs::is_regular_file(other) && fs::file_size(file) == fs::file_size(other);
  if (!is_same) return false;
  std::ifstream input(other, std::ios::binary);
  read_to_share(file, location, [&](std::string_view piece) {
    std::string bytes(piece.size(), '\0');
    return is_same = input.read(bytes.data(), std::ssize(bytes)) && bytes == piece;
  });
  return is_same;
}

struct WantedCopy {
  Path file;  // Empty if it is out of reach, or is not this run's to copy.
  OutputRecord::Origin origin;
  Found* found = nullptr;
};

// Returns its place.
Path copy_into(OutputRecord& record, const Path& subfolder, const WantedCopy& copy,
               Location location) {
  Path place = subfolder / copy.file.filename();
  for (int number = 2; fs::exists(fs::symlink_status(record.folder() / place)); ++number) {
    const Path there = record.folder() / place;
    if (is_copy_of(copy.file, location, there)) {
      // One that is not listed is the user's, and may even be the original.
      if (record.lists(place))
        subfolder.empty() ? record.share(place, copy.origin) : record.adopt(place, copy.origin, {});
      return place;
    }
    if (!record.lists(place) && is_copy_of(copy.file, Location::kKept, there))
      throw PhotoError(
          copy.file,
          fmt::format(
              "{} is a copy of it that says where it was taken; delete that, and run this again",
              there));
    place = subfolder / numbered_name(copy.file, number);
  }
  const auto fill = [&](AtomicFile& output) {
    read_to_share(copy.file, location, [&](std::string_view piece) {
      output.write(piece);
      return true;
    });
  };
  record.write(place, copy.origin, fill, {copy.file, true});
  return place;
}

// By subfolder and source.
auto wanted_copies(const Gallery& gallery, const OutputRecord& record, Digest job,
                   std::span<const DueCopies> due, Location location) {
  std::map<std::pair<Path, Digest>, WantedCopy> wanted;
  for (const auto& [subfolder, found, elsewhere] : due) {
    for (const MediaId media : elsewhere) wanted[{subfolder, media}];
    for (const Hit& hit : found->hits) {
      const auto source = static_cast<Digest>(hit.face.media);
      if (!wanted.try_emplace({subfolder, source}).second) continue;
      try {
        const Path file = original_among(gallery, record, hit.face.paths);
        const Digest version = job_of(
            gallery,
            fmt::format("{} {}", stored_file(gallery, file)->sha256, location == Location::kKept));
        wanted[{subfolder, source}] = {file, {job, source, version}, found};
      } catch (const PhotoError& error) {
        found->not_copied.push_back({hit.face.paths.back(), error.cause()});
      }
    }
  }
  return wanted;
}

// A person's folder is handed over whole, so its count must not hide them.
void note_other_files(const OutputRecord& record, const Path& subfolder,
                      const std::set<Path>& copied) {
  std::error_code absent;
  const auto others = std::ranges::count_if(
      fs::directory_iterator(record.folder() / subfolder, absent), [&](const Path& file) {
        const Path place = subfolder / file.filename();
        return !is_system_clutter(file) && !record.lists(place) && !copied.contains(place);
      });
  if (others > 0)
    note("{} also holds {} that facespan has no record of.", record.folder() / subfolder,
         counted(others, "file"));
}

}  // namespace

Digest job_of(const Gallery& gallery, std::string_view what) {
  return digest_of(fmt::format("{} {}", identity_of(gallery), what));
}

bool is_copy_in(const OutputRecord& record, const Path& file) {
  return record.lists(file.lexically_relative(real_path(record.folder() / ".")));
}

bool has_original(const Gallery& gallery, const OutputRecord& record,
                  const OutputRecord::Origin& origin) try {
  original_among(gallery, record, paths_of(gallery, static_cast<MediaId>(origin.source)));
  return true;
} catch (const PhotoError&) {
  return false;
}

std::vector<Skipped> remove_copies(const Gallery& gallery, OutputRecord& record,
                                   std::span<const OutputRecord::File> stale) {
  return record.remove(stale, [&](const OutputRecord::Origin& origin) {
    return has_original(gallery, record, origin);
  });
}

void copy_hits(const Gallery& gallery, const Path& folder, Digest job,
               std::span<const DueCopies> due, Location location) {
  OutputRecord record(folder, OutputRecord::Turns::kAlone);
  const auto wanted = wanted_copies(gallery, record, job, due, location);

  std::vector<OutputRecord::File> stale;
  std::set<std::pair<Path, Digest>> present;
  for (const OutputRecord::File& file :
       record.earlier([&](const auto& entry) { return entry.origin.job == job; })) {
    const auto copy = wanted.find({file.place.parent_path(), file.entry.origin.source});
    if (copy != wanted.end() &&
        (copy->second.file.empty() || copy->second.origin == file.entry.origin)) {
      present.insert(copy->first);
    } else {
      stale.push_back(file);
    }
  }
  std::ranges::move(remove_copies(gallery, record, stale),
                    std::back_inserter(due.front().found->not_copied));

  std::set<Path> copied;
  for (const auto& [key, copy] : wanted) {
    try {
      if (!copy.file.empty() && !present.contains(key))
        copied.insert(copy_into(record, key.first, copy, location));
    } catch (const PhotoError& error) {
      copy.found->not_copied.push_back({copy.file, error.cause()});
    }
  }
  record.finish();
  for (const DueCopies& one : due) {
    if (!one.subfolder.empty()) note_other_files(record, one.subfolder, copied);
  }
}

}  // namespace facespan
