#include "facespan/core/progress.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/interchange/copy_hits.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/interchange/photo_names.h"
#include "facespan/gallery/interchange/sidecar.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/outputs.h"

namespace facespan {
namespace {

struct GalleryPhoto {
  MediaId media = 0;
  Path path;
};

// If the step fails, the photo is listed and the export goes on.
void try_for(const Path& photo, Exported& exported, const std::function<void()>& step) {
  try {
    step();
  } catch (const PhotoError& error) {
    exported.skipped.push_back({photo, error.cause()});
  } catch (const InputError& error) {
    exported.skipped.push_back({photo, error.what()});
  }
}

// Where not, a photo that has changed or a sidecar that cannot be read is no fault of the export.
bool has_news(const PhotoNames& names, const std::optional<Path>& sidecar) {
  try {
    return names.was_judged() ||
           (sidecar && std::ranges::any_of(read_sidecar(*sidecar).regions(),
                                           std::bind_front(&PhotoNames::is_own, &names)));
  } catch (const InputError&) {
    return false;
  }
}

// No program gets anything from XMP that is damaged, so a sidecar hides nothing of it.
Xmp xmp_inside_or_blank(const Path& photo) {
  try {
    Xmp xmp = Xmp::inside(photo);
    xmp.regions();
    return xmp;
  } catch (const InputError&) {
    return {};
  }
}

void export_sidecar(const Gallery& gallery, const GalleryPhoto& photo, Exported& exported,
                    PeopleByOutput& written) {
  const FolderLock lock(FolderLock::folder_of(photo.path.native() + ".xmp"));
  const PhotoNames names(gallery, photo.media, photo.path);
  const std::optional<Path> sidecar = sidecar_of(photo.path);
  if (!has_news(names, sidecar)) return;
  current_file(gallery, {&photo.path, 1});

  // digiKam reads a sidecar in place of the photo's own XMP, so a new one starts from that.
  Xmp xmp = xmp_inside_or_blank(photo.path);
  const bool names_inside = std::ranges::any_of(xmp.regions(), [&](const Region& region) {
    return !region.name.empty() && names.has_withdrawn(region);
  });
  if (names_inside) exported.holding_withdrawn_names.push_back(photo.path);
  if (sidecar) xmp = read_sidecar(*sidecar);
  if (!names.revise(xmp).held_withdrawn && names.named_faces() == 0) return;

  // An unchanged file keeps its time, which spares other programs and backups from reading it.
  const std::string text = xmp.sidecar_text();
  const Path path = sidecar.value_or(new_sidecar_of(photo.path));
  if (!sidecar || read_file(path) != text) write_file(path, text);
  written[path].merge(names_in(gallery, photo.media));
  ++exported.files;
  exported.faces += names.named_faces();
}

// What is to be written for a copy.
struct NamedCopy {
  std::string bytes;
  std::string sidecar;  // Empty if the XMP is inside the bytes.
};

NamedCopy named_copy(const PhotoNames& names, const Path& photo) {
  Xmp xmp = Xmp::inside(photo);
  PhotoNames::Revision inside = names.revise(xmp);
  if (const std::optional<Path> path = sidecar_of(photo)) {
    Xmp sidecar = read_sidecar(*path);
    const std::vector<Region> others = not_covered(Xmp::inside(photo).regions(), sidecar.regions());
    const std::vector<std::string> withdrawn = names.revise(sidecar, others).withdrawn;
    std::ranges::copy(withdrawn, std::back_inserter(inside.withdrawn));
    xmp.overlay(sidecar);
  }
  const KeywordTest drops = std::bind_front(&PhotoNames::Revision::drops, &inside);
  xmp.remove_keywords(drops);
  if (auto bytes =
          with_embedded_xmp(photo, xmp.packet(), inside.withdrawn.empty() ? nullptr : drops))
    return {std::move(*bytes)};
  if (inside.held_withdrawn)
    throw InputError("it holds a name that was taken back, and its XMP cannot be rewritten");
  return {read_file(photo), xmp.sidecar_text()};
}

// The deepest folder that holds them all.
Path common_folder(std::span<const GalleryPhoto> photos) {
  Path folder = photos.front().path.parent_path();
  for (const GalleryPhoto& photo : photos) {
    while (!lies_within(photo.path, folder)) folder = folder.parent_path();
  }
  return folder;
}

std::vector<GalleryPhoto> photo_files_of(const Gallery& gallery) {
  std::vector<GalleryPhoto> photos;
  for (const MediaId media : all_photos(gallery)) {
    for (const Path& path : gallery.media(media).paths) photos.push_back({media, path});
  }
  return photos;
}

}  // namespace

Exported export_xmp(Gallery& gallery) {
  PeopleByOutput written;
  const std::vector<GalleryPhoto> photos = photo_files_of(gallery);
  Exported exported;
  Progress progress("Exporting", std::ssize(photos));
  for (const GalleryPhoto& photo : photos) {
    try_for(photo.path, exported, [&] { export_sidecar(gallery, photo, exported, written); });
    progress.advance();
  }
  record_outputs(gallery, written);
  return exported;
}

Exported export_copies(Gallery& gallery, const Path& folder) {
  std::vector<GalleryPhoto> photos = photo_files_of(gallery);
  std::erase_if(photos, [&](auto& photo) { return !has_named_face(gallery, photo.media); });
  if (photos.empty()) throw InputError("no photo file of {} has a named face", gallery.path());

  OutputRecord record(folder, OutputRecord::Turns::kAlone);
  const Digest job = job_of(gallery, "copies with names");
  const auto is_ours = [&](const OutputRecord::Entry& entry) { return entry.origin.job == job; };
  std::set<Path> earlier;
  for (const OutputRecord::File& file : record.earlier(is_ours)) earlier.insert(file.place);
  record.require_only(
      [&](const Path& place) { return earlier.contains(place) && record.is_as_written(place); });
  std::erase_if(photos, [&](const GalleryPhoto& photo) { return is_copy_in(record, photo.path); });
  const Path root = photos.empty() ? Path() : common_folder(photos);

  Exported exported;
  std::set<std::string> people;
  std::set<Digest> failed;
  Progress progress("Copying", std::ssize(photos));
  for (const GalleryPhoto& photo : photos) {
    progress.advance();
    const PhotoNames names(gallery, photo.media, photo.path);
    const OutputRecord::Origin origin{job, static_cast<Digest>(photo.media)};
    NamedCopy copy;
    try_for(photo.path, exported,
            [&] { copy = named_copy(names, current_file(gallery, {&photo.path, 1})); });
    if (copy.bytes.empty()) {
      failed.insert(origin.source);
      continue;
    }
    const Path place = photo.path.lexically_relative(root);
    record.write(place, origin, copy.bytes, {photo.path, true});
    if (!copy.sidecar.empty())
      record.write(new_sidecar_of(place), origin, copy.sidecar, {photo.path});
    exported.copies_with_sidecar += copy.sidecar.empty() ? 0 : 1;
    ++exported.files;
    exported.faces += names.named_faces();
    people.merge(names_in(gallery, photo.media));
  }
  std::vector<OutputRecord::File> stale = record.earlier(is_ours);
  // A copy whose original is out of reach stays, as its photo is still due.
  std::erase_if(stale, [&](const OutputRecord::File& file) {
    return failed.contains(file.entry.origin.source) &&
           !has_original(gallery, record, file.entry.origin);
  });
  std::ranges::move(remove_copies(gallery, record, stale), std::back_inserter(exported.skipped));
  record.finish();
  record_outputs(gallery, {{folder, people}});
  return exported;
}

}  // namespace facespan
