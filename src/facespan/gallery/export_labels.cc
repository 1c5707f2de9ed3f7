#include <set>

#include "facespan/core/csv.h"
#include "facespan/core/draft.h"
#include "facespan/core/text.h"
#include "facespan/face/align.h"
#include "facespan/face/face_picture.h"
#include "facespan/gallery/label_files.h"
#include "facespan/gallery/records.h"
#include "facespan/gallery/revisit.h"
#include "facespan/gallery/xmp.h"
#include "facespan/media/orientation.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// A name as one ordinary folder's, on any file system.
std::string folder_name(std::string name) {
  std::ranges::replace_if(
      name,
      [](char letter) {
        return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos;
      },
      '_');
  if (name.starts_with('.')) name.front() = '_';
  return name;
}

void write_sidecar(const Gallery& gallery, std::span<const StoredFace> faces, const Path& photo) {
  const int orientation = orientation_of(current_file(gallery, {&photo, 1}));
  const cv::Size size = gallery.media(faces.front().media).size;
  const auto place_of = [&](const StoredFace& face) {
    const Box& box = face.face.box;
    return stored_box(
        {box.x / size.width, box.y / size.height, box.width / size.width, box.height / size.height},
        orientation);
  };
  std::vector<Region> regions;
  for (const StoredFace& face : faces) {
    if (face.label.name) regions.push_back({*face.label.name, place_of(face)});
  }
  const auto is_wrong = [&](const Region& region) {
    return std::ranges::any_of(faces, [&](const StoredFace& face) {
      return overlap(place_of(face), region.box) >= kSameFace &&
             (face.label.state == FaceState::kNotAFace || face.label.refuses(region.name));
    });
  };
  const Path sidecar = sidecar_of(photo).value_or(photo.native() + ".xmp");
  try {
    write_regions(sidecar, regions, orientation >= 5 ? cv::Size(size.height, size.width) : size,
                  is_wrong);
  } catch (const InputError& error) {
    throw PhotoError(photo, fmt::format("{}: {}", sidecar.filename(), error.what()));
  }
}

}  // namespace

Exported export_csv(const Gallery& gallery, const Path& file) {
  std::string table = "path,name,x,y,width,height,time,sha256\n";
  require_replaceable(file, table);

  const Snapshot snapshot(gallery);
  Exported exported{.files = 1};
  Sql hash(gallery, "SELECT sha256 FROM files WHERE path = ?");
  for (const StoredFace& face : gallery.faces(gallery.named_faces())) {
    if (face.paths.empty()) {
      exported.skipped.push_back(
          {"a photo of " + *face.label.name, "its file was deleted or replaced"});
      continue;
    }
    const Path& path = face.paths.front();
    const cv::Rect box = whole_pixels(face.face.box);
    hash.with(path.native()).executeStep();
    table += csv_row(std::vector<std::string>{
        path, *face.label.name, fmt::to_string(box.x), fmt::to_string(box.y),
        fmt::to_string(box.width), fmt::to_string(box.height),
        face.span ? fmt::format("{:.3f}", face.time) : "", hash.text(0)});
    ++exported.faces;
  }
  write_file(file, table);
  return exported;
}

Exported export_xmp(const Gallery& gallery) {
  std::map<MediaId, std::vector<StoredFace>> photos;
  Sql labelled(gallery,
               "SELECT id FROM faces WHERE time IS NULL AND (name IS NOT NULL OR refused IS NOT "
               "NULL OR state = ?)",
               FaceState::kNotAFace);
  for (StoredFace& face : gallery.faces(labelled.all()))
    photos[face.media].push_back(std::move(face));
  Exported exported;
  for (const auto& [media, faces] : photos) {
    const auto named = std::ranges::count_if(
        faces, [](const StoredFace& face) { return face.label.name.has_value(); });
    for (const Path& photo : faces.front().paths) {
      if (named == 0 && !sidecar_of(photo)) continue;
      try {
        write_sidecar(gallery, faces, photo);
        ++exported.files;
        exported.faces += named;
      } catch (const PhotoError& error) {
        exported.skipped.push_back({photo, error.cause()});
      }
    }
  }
  return exported;
}

Exported export_crops(const Gallery& gallery, const Path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw InputError("{} is not an empty folder; choose a new one", folder);
  }
  make_folder(folder);
  struct Shelf {
    Path folder;
    int count = 0;
  };
  std::map<std::string, Shelf> shelves;
  std::set<std::string> taken;
  const auto shelf_of = [&](const std::string& name) -> Shelf& {
    Shelf& shelf = shelves[name];
    for (std::string own = folder_name(name); shelf.folder.empty(); own += '_') {
      if (taken.insert(fold_case(own)).second) shelf.folder = folder / own;
    }
    return shelf;
  };

  Exported exported;
  exported.skipped = revisit(
      gallery, gallery.named_faces(), "Exporting", [&](const StoredFace& face, const Image& image) {
        const Image crop = aligned_face(image, face.face, kCropSide);
        return [&, name = face.label.name, bytes = encode_image(crop, ".png")] {
          if (!name) return;  // Another process has taken it away since.
          Shelf& shelf = shelf_of(*name);
          write_file(shelf.folder / fmt::format("{}.png", ++shelf.count), bytes);
          exported.files = ++exported.faces;
        };
      });
  return exported;
}

}  // namespace facespan
