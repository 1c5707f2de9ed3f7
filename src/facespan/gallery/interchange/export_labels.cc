#include <set>

#include "facespan/core/atomic_file.h"
#include "facespan/core/atomic_folder.h"
#include "facespan/core/csv.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/store/files.h"

namespace facespan {
namespace {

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

}  // namespace

Exported export_csv(const Gallery& gallery, const Path& file) {
  std::string table = "path,name,x,y,width,height,time,sha256\n";
  require_replaceable(file, table);

  const Snapshot snapshot(gallery);
  Exported exported{.files = 1};
  for (const StoredFace& face : gallery.faces(gallery.named_faces())) {
    if (face.paths.empty()) {
      exported.skipped.push_back(
          {"a photo of " + *face.label.name, "its file was deleted or replaced"});
      continue;
    }
    const Path& path = face.paths.front();
    const cv::Rect box = whole_pixels(face.face.box);
    table += csv_row(std::vector<std::string>{
        path_cell(path), *face.label.name, fmt::to_string(box.x), fmt::to_string(box.y),
        fmt::to_string(box.width), fmt::to_string(box.height),
        face.span ? fmt::format("{:.3f}", face.time) : "", stored_file(gallery, path)->sha256});
    ++exported.faces;
  }
  write_file(file, table);
  return exported;
}

Exported export_crops(const Gallery& gallery, const Path& folder) {
  AtomicFolder output(folder);
  struct Shelf {
    Path folder;
    int count = 0;
  };
  std::map<std::string, Shelf> shelves;
  std::set<std::string> taken;
  const auto shelf_of = [&](const std::string& name) -> Shelf& {
    Shelf& shelf = shelves[name];
    for (std::string own = folder_name(name); shelf.folder.empty(); own += '_') {
      if (taken.insert(fold_case(own)).second) shelf.folder = output.path() / own;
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
  output.finish();
  return exported;
}

}  // namespace facespan
