#include "facespan/tasks/collections/sheets.h"

#include "facespan/core/atomic_file.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/media/drawing.h"
#include "facespan/media/image_file.h"
#include "facespan/media/outputs.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

constexpr int kColumns = 10;
constexpr int kSide = 112;

}  // namespace

void check_sheet_name(const Path& sheet) {
  if (extension_of(sheet) != ".png" && extension_of(sheet) != ".jpg") {
    throw InputError("the sheet's name must end in .png or .jpg, which {} does not", sheet);
  }
  require_replaceable(sheet, kOwnMark);
}

void check_sheet_path(const Path& sheet, const Gallery& gallery, const Path& input) {
  if (sheet.empty()) return;
  if (has_photo_extension(sheet) &&
      (gallery.media_at(sheet) || ProtectedInputs({&input, 1}).contain(sheet))) {
    throw InputError("the sheet would replace the photo {}; choose another name", sheet);
  }
  check_sheet_name(sheet);
}

Image hits_sheet(const Gallery& gallery, const Found& found, const std::string& title) {
  std::vector<Tile> tiles;
  for (const Hit& hit : found.hits | std::views::take(kMostSheetFaces)) {
    const std::string place =
        hit.face.span ? time_text(hit.face.span->start) : hit.face.paths.front().stem().native();
    tiles.push_back({decode_image(gallery.picture_of(hit.face.id)),
                     fmt::format("{:.3f} {:.12}", hit.similarity, place),
                     hit.face.label.name ? kBlue : kGray});
  }
  return contact_sheet(tiles, kColumns, kSide, title);
}

Image look_alikes_sheet(const Gallery& gallery, const Erasure& erasure) {
  std::vector<Tile> tiles;
  for (const Hit& hit : erasure.look_alikes | std::views::take(kMostSheetFaces)) {
    tiles.push_back({decode_image(gallery.picture_of(hit.face.id)),
                     fmt::format("face {}", hit.face.id), kGray});
  }
  return contact_sheet(tiles, kColumns, kSide, "Faces that are erased only if you confirm them");
}

Image clusters_sheet(const Gallery& gallery, std::span<const Cluster> clusters) {
  const Tile blank{Image(1, 1, CV_8UC3, cv::Scalar::all(32)), "", cv::Scalar::all(32)};
  std::vector<Tile> tiles;
  for (const Cluster& cluster : clusters | std::views::take(kMostSheetFaces / kColumns)) {
    if (cluster.faces == 1) break;
    const std::vector<FaceId> faces = faces_of_cluster(gallery, cluster.id);
    const Index shown = std::min<Index>(std::ssize(faces), kColumns);
    for (Index i = 0; i < shown; ++i) {
      const FaceId face = faces[i * (std::ssize(faces) - 1) / std::max<Index>(shown - 1, 1)];
      tiles.push_back({decode_image(gallery.picture_of(face)),
                       i == 0 ? fmt::format("cluster {}", cluster.id) : "",
                       i == 0 ? kBlue : blank.color});
    }
    tiles.resize(tiles.size() + kColumns - shown, blank);
  }
  return contact_sheet(tiles, kColumns, kSide, "Unnamed people");
}

}  // namespace facespan
