#include "facespan/media/output_folder.h"

#include <map>
#include <set>

#include "facespan/core/atomic_file.h"
#include "facespan/core/text.h"
#include "facespan/core/words.h"
#include "facespan/media/outputs.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

std::string copy_extension(const Path& photo) {
  static const std::set<std::string> lossy{".jpg", ".jpeg", ".jpe",  ".jfif", ".heic", ".heif",
                                           ".hif", ".avif", ".webp", ".mpo",  ".jxl"};
  if (is_video(photo)) return ".mp4";
  return lossy.contains(extension_of(photo)) || has_raw_extension(photo) ? ".jpg" : ".png";
}

Path without_extension(Path path) { return path.replace_extension(); }

// The names whose parts would be among the inputs: "a" for "a_1.png".
std::set<Path> names_with_parts(const ProtectedInputs& inputs) {
  std::set<Path> names;
  for (const Path& path : inputs.paths()) {
    const std::string stem = without_extension(path);
    const auto end = stem.find_last_not_of("0123456789");
    if (path.extension() == ".png" && stem[end] == '_') names.insert(stem.substr(0, end));
  }
  return names;
}

// The folder that was given, or the one that holds a file that was given itself.
Path input_of(const PhotoFile& photo) {
  Path input = photo.path;
  for (Path rest = photo.relative; !rest.empty(); rest = rest.parent_path())
    input = input.parent_path();
  return input;
}

Digest stamp_of(const Path& file) {
  std::error_code absent;
  return digest_of(fmt::format("{} {}", fs::file_size(file, absent),
                               fs::last_write_time(file, absent).time_since_epoch().count()));
}

// Less the subfolders that give a name away. A file that does so is named by its stamp.
Path discreet_stem(const PhotoFile& photo, std::span<const NamePattern> secrets) {
  const auto tells = [&](const Path& part) {
    const Words words = secrets.empty() ? Words() : words_of(part);
    return std::ranges::any_of(secrets,
                               [&](const NamePattern& name) { return name.has_part_in(words); });
  };
  Path stem;
  for (const Path& folder : photo.relative.parent_path()) {
    if (!tells(folder)) stem /= folder;
  }
  const Path own = photo.relative.stem();
  return stem / (tells(own) ? fmt::format("copy-{:08}", stamp_of(photo.path) % 100'000'000)
                            : own.native());
}

bool was_found_through(const PhotoFile& photo, const Path& folder) {
  std::error_code absent;
  Path above = photo.path;
  for (Path rest = photo.relative; rest.has_parent_path(); rest = rest.parent_path()) {
    above = above.parent_path();
    if (fs::equivalent(above, folder, absent)) return true;
  }
  return false;
}

}  // namespace

PhotoListing list_originals(const Path& input, Media kinds, std::span<const Path> outputs) {
  PhotoListing listing = list_photos({&input, 1}, kinds);
  const bool has_originals = !are_all_own_copies(listing.photos);
  pass_over_own_copies(listing, [&](const PhotoFile& photo) {
    return has_originals || std::ranges::any_of(outputs, [&](const Path& folder) {
             return !folder.empty() && was_found_through(photo, folder);
           });
  });
  return listing;
}

OutputFolder::OutputFolder(const Path& folder, std::span<const Path> inputs,
                           std::span<const PhotoFile> photos, Holds holds,
                           std::span<const std::string> secrets)
    : holds_(holds), record_(folder, OutputRecord::Turns::kTogether) {
  for (std::error_code absent; const Path& input : inputs) {
    if (fs::is_directory(input, absent)) whole_folders_.insert(job_of(input));
  }
  std::vector<Path> paths(photos.size());
  std::ranges::transform(photos, paths.begin(), &PhotoFile::path);
  const ProtectedInputs originals(paths);
  const std::set<Path> with_parts = names_with_parts(originals);
  const bool holds_parts = holds == Holds::kParts;
  const std::vector<NamePattern> patterns(secrets.begin(), secrets.end());
  const auto source_of = [&](const Path& stem) {
    return digest_of(fmt::format("{} {}", holds_parts, stem));
  };

  std::set<std::string> taken;  // Folded, for file systems that ignore letter case.
  std::map<std::string, int> uses;
  for (const PhotoFile& photo : photos) {
    const Path wanted = discreet_stem(photo, patterns);
    std::string stem = wanted;
    int& number = uses[fold_case(stem)];
    while (!taken.insert(fold_case(stem)).second) stem = fmt::format("{}-{}", wanted, ++number + 1);
    const Path place = stem + copy_extension(photo.path);

    if (holds_parts
            ? with_parts.contains(real_path((folder / stem).parent_path()) / Path(stem).filename())
            : originals.contain(folder / place)) {
      throw InputError(
          "a picture made from {} would replace one of the photos given; choose a "
          "folder that does not hold them, in place of {}",
          photo.path, folder);
    }
    if (!holds_parts) record_.require_replaceable(place, kOwnMark);
    items_.push_back({place,
                      {job_of(input_of(photo)), source_of(stem), stamp_of(photo.path)},
                      {photo.path, holds == Holds::kCopies},
                      source_of(without_extension(photo.relative))});
  }
}

Digest OutputFolder::job_of(const Path& input) const {
  return digest_of(fmt::format("{} {}", holds_ == Holds::kParts, real_path(input / ".") / ""));
}

void OutputFolder::write(const Item& item, const Path& place, const Image& image,
                         const Credits& credits) {
  record_.write(place, item.origin, encode_output(image, extension_of(place), credits),
                item.original);
}

void OutputFolder::write_copy(Index photo, const Image& image, const Credits& credits) {
  write(items_[photo], items_[photo].place, image, credits);
  items_[photo].is_complete = true;
}

void OutputFolder::write_part(Index photo, Index part, const Image& image, const Credits& credits) {
  const Path place = fmt::format("{}_{}.png", without_extension(items_[photo].place), part + 1);
  record_.require_replaceable(place, kOwnMark);
  write(items_[photo], place, image, credits);
}

void OutputFolder::complete(Index photo) {
  Item& item = items_[photo];
  if (holds_ != Holds::kParts && !item.is_complete)
    record_.adopt(item.place, item.origin, item.original);
  item.is_complete = true;
}

std::vector<Skipped> OutputFolder::finish() {
  // A photo is known by the name of its copy, or by its stamp if it was renamed within its input.
  std::map<Digest, bool> names;
  std::set<std::pair<Digest, Digest>> stamps;
  for (const Item& item : items_) {
    names[item.origin.source] = item.is_complete;
    names.emplace(item.plain_source, item.is_complete);
    if (item.is_complete) stamps.emplace(item.origin.job, item.origin.version);
  }
  const auto stale = record_.earlier([&](const OutputRecord::Entry& entry) {
    return whole_folders_.contains(entry.origin.job) || names.contains(entry.origin.source);
  });
  std::vector<Skipped> left = record_.remove(stale, [&](const OutputRecord::Origin& origin) {
    return names[origin.source] || stamps.contains({origin.job, origin.version});
  });
  record_.finish();
  return left;
}

}  // namespace facespan
