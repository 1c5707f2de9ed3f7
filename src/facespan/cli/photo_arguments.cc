#include "facespan/cli/photo_arguments.h"

#include <fmt/ranges.h>

#include <set>

#include "facespan/core/draft.h"
#include "facespan/face/face_picture.h"
#include "facespan/media/own_mark.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

// Above all, no bare face may end up among the copies that are meant for sharing.
void check_folders_differ(const std::vector<Path>& folders) {
  std::set<Path> seen;
  for (const Path& folder : folders) {
    if (folder.empty()) continue;
    if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(folder)) / "")
             .second) {
      throw InputError("each kind of output needs a folder of its own, but {} is given twice",
                       folder);
    }
  }
}

}  // namespace

void declare_inputs(Parser& parser, std::vector<Path>& inputs) {
  parser.positional("INPUT", inputs, "Photos and videos, or folders of them");
}

void declare_gallery(Parser& parser, Path& gallery) {
  parser.option("--gallery", "FILE", gallery, "The file of people and their faces");
}

void declare_detector(Parser& parser, ReaderOptions& options) {
  parser.flag("--builtin", options.builtin,
              "Use no network: no download, but for posed photos only");
  parser.option("--detector", "NAME", options.detector,
                "A network that finds faces, haar, or a PCA model");
}

void declare_reader(Parser& parser, ReaderOptions& options) {
  declare_detector(parser, options);
  parser.option("--encoder", "NAME", options.encoder,
                "A network from 'facespan models'; for a gallery or verify, also a trained model");
}

void declare_search(Parser& parser, SearchOptions& options) {
  parser.option("--min-size", "PIXELS", options.min_size, "Leave out smaller faces");
  parser.option("--max-size", "PIXELS", options.max_size, "Leave out larger faces");
  parser.option("--count", "N", options.count, "Keep the N most confident faces of each photo");
  parser.option("--step", "FACTOR", options.step,
                "For a PCA model: from one size of window to the next");
  parser.flag("--skin", options.skin,
              "For a PCA model: look only near skin colour. Fails on grey photos and dark skin");
}

void check_sheet_path(const Path& sheet, const Gallery& gallery, const Path& input) {
  if (sheet.empty()) return;
  if (extension_of(sheet) != ".png" && extension_of(sheet) != ".jpg") {
    throw InputError("the sheet's name must end in .png or .jpg, which {} does not", sheet);
  }
  std::error_code missing;
  if (gallery.media_at(sheet) || std::filesystem::equivalent(sheet, input, missing)) {
    throw InputError("the sheet would replace the photo {}; choose another name", sheet);
  }
  require_replaceable(sheet, kOwnMark);
}

PhotoInputs::PhotoInputs(const std::vector<Path>& inputs, const std::vector<Path>& outputs,
                         Context& context) {
  check_folders_differ(outputs);
  PhotoListing listing = list_originals(inputs, outputs);
  for (const Skipped& folder : listing.skipped) report_skipped(context, folder);
  if (listing.photos.empty())
    throw InputError("there are no photos in {}", fmt::join(inputs, ", "));
  photos_ = std::move(listing.photos);
  for (const PhotoFile& photo : photos_) paths_.push_back(photo.path);
}

std::optional<OutputFolder> PhotoInputs::output(const Path& folder,
                                                OutputFolder::Holds holds) const {
  if (folder.empty()) return std::nullopt;
  return OutputFolder(folder, photos_, holds);
}

void report_skipped(Context& context, const Skipped& skipped) {
  context.skip(skipped);
  context.emit(photo_json(skipped));
}

Path copy_path(const std::optional<OutputFolder>& folder, Index i) {
  return folder ? folder->copy_path(i) : Path();
}

Skipped part_of(const Skipped& video) { return {"a part of " + video.path.native(), video.cause}; }

std::string box_text(const Box& box) {
  const cv::Rect pixels = whole_pixels(box);
  return fmt::format("{}x{} at ({}, {})", pixels.width, pixels.height, pixels.x, pixels.y);
}

}  // namespace facespan::cli
