#include "facespan/core/atomic_file.h"
#include "facespan/core/csv.h"
#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/gallery/ingest/revisit.h"
#include "facespan/gallery/interchange/copy_hits.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/interchange/person_folders.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/media/own_mark.h"

namespace facespan {
namespace {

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

// The names of the faces whose files cannot be read now.
std::map<FaceId, std::string> out_of_reach(const Gallery& gallery, std::span<const FaceId> faces) {
  std::map<FaceId, std::string> names;
  for (const StoredFace& face : gallery.faces(faces)) {
    try {
      if (!face.paths.empty()) current_file(gallery, face.paths);
    } catch (const PhotoError&) {
      names[face.id] = face.label.name.value_or("");
    }
  }
  return names;
}

}  // namespace

Exported export_csv(Gallery& gallery, const Path& file) {
  std::string table = "path,name,x,y,width,height,time,sha256\n";
  require_replaceable(file, table);

  std::optional<Snapshot> snapshot(gallery);
  std::set<std::string> names;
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
    names.insert(*face.label.name);
  }
  snapshot.reset();
  write_file(file, table);
  record_outputs(gallery, {{file, names}});
  return exported;
}

Exported export_crops(Gallery& gallery, const Path& folder) {
  OutputRecord record(folder, OutputRecord::Turns::kAlone);
  record.require_only([&](const Path& place) {
    const bool is_own = is_crop_as_written(folder, place);
    if (is_own && !record.is_as_written(place)) record.take_for_own(place);
    return is_own;
  });
  const Digest job = job_of(gallery, "crops");
  const std::vector<FaceId> faces = gallery.named_faces();
  const std::map<FaceId, std::string> missing = out_of_reach(gallery, faces);
  const auto can_be_made_again = [&](const OutputRecord::Origin& origin) {
    return origin.job == job ? !missing.contains(static_cast<FaceId>(origin.source))
                             : missing.empty();
  };
  std::set<Path> spared;
  for (const auto& file :
       record.earlier([&](const auto& entry) { return !can_be_made_again(entry.origin); }))
    spared.insert(file.place);

  PersonFolders folders;
  std::set<std::string> names;
  for (const Person& person : gallery.people()) folders.of(*names.insert(person.name).first);
  std::map<std::string, int> counts;
  Exported exported;
  exported.skipped =
      revisit(gallery, faces, "Exporting", [&](const StoredFace& face, const Image& image) {
        return [&, face, bytes = encode_image(aligned_face(image, face.face, kCropSide), ".png")] {
          const std::optional<std::string>& name = face.label.name;
          if (!name) return;  // Another process has taken it away since.
          Path place;
          while (place.empty() || spared.contains(place))
            place = folders.of(*name) / fmt::format("{}.png", ++counts[*name]);
          record.write(place, {job, static_cast<Digest>(face.id)}, marked_crop(bytes, place),
                       {face.paths.empty() ? Path() : face.paths.front()});
          exported.files = ++exported.faces;
        };
      });

  std::vector<OutputRecord::File> stale = record.earlier([](const auto&) { return true; });
  std::erase_if(stale, [&](const OutputRecord::File& file) {
    const auto name = missing.find(static_cast<FaceId>(file.entry.origin.source));
    return file.entry.origin.job == job && name != missing.end() &&
           folders.of(name->second) == file.place.parent_path();
  });
  std::ranges::move(record.remove(stale, can_be_made_again), std::back_inserter(exported.skipped));
  record.finish();
  record_outputs(gallery, {{folder, names}});
  return exported;
}

}  // namespace facespan
