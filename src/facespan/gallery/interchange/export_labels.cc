#include "facespan/core/atomic_file.h"
#include "facespan/core/atomic_folder.h"
#include "facespan/core/csv.h"
#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/interchange/person_folders.h"
#include "facespan/gallery/store/files.h"
#include "facespan/media/own_mark.h"

namespace facespan {
namespace {

const std::string kCropMark = "facespan export ";

// The comment sums up the crop and its place, as an editor may keep a comment.
std::string marked_crop(const std::string& png, const Path& place) {
  return with_comment(png, kCropMark + sha256(place.native() + png));
}

// Not if the user has moved, edited or added it.
bool is_crop_as_written(const Path& folder, const Path& place) {
  constexpr std::size_t kEndChunk = 12;
  constexpr std::size_t kAroundComment = 20;  // Its chunk's length, type, keyword and checksum.
  if (!has_mark(folder / place, kCropMark)) return false;
  const std::string file = read_file(folder / place);
  const std::size_t chunk = kAroundComment + kCropMark.size() + sha256("").size();
  if (!file.starts_with("\x89PNG") || file.size() < chunk + 2 * kEndChunk) return false;
  return marked_crop(std::string(file).erase(file.size() - kEndChunk - chunk, chunk), place) ==
         file;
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
        face.span ? fmt::format("{:.3f}", seek_time(face.time)) : "",
        stored_file(gallery, path)->sha256});
    ++exported.faces;
  }
  write_file(file, table);
  return exported;
}

Exported export_crops(const Gallery& gallery, const Path& folder) {
  AtomicFolder output(folder, [&](const Path& place) { return is_crop_as_written(folder, place); });
  PersonFolders folders;
  std::map<std::string, int> counts;

  Exported exported;
  exported.skipped = revisit(
      gallery, gallery.named_faces(), "Exporting", [&](const StoredFace& face, const Image& image) {
        const Image crop = aligned_face(image, face.face, kCropSide);
        return [&, name = face.label.name, bytes = encode_image(crop, ".png")] {
          if (!name) return;  // Another process has taken it away since.
          const Path place = folders.of(*name) / fmt::format("{}.png", ++counts[*name]);
          write_file(output.path() / place, marked_crop(bytes, place));
          exported.files = ++exported.faces;
        };
      });
  output.finish();
  return exported;
}

}  // namespace facespan
