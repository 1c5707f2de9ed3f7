#include "facespan/cli/photo_arguments.h"

#include <fmt/ranges.h>

#include "facespan/core/error.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {

void declare_inputs(Parser& parser, std::vector<Path>& inputs) {
  parser.positional("INPUT", inputs, "Photos, or folders of them");
}

void declare_gallery(Parser& parser, Path& gallery) {
  parser.option("--gallery", "FILE", gallery, "The file of enrolled people");
}

void declare_detector(Parser& parser, ReaderOptions& options) {
  parser.flag("--builtin", options.builtin,
              "Use no network: no download, but for posed photos only");
  parser.option("--detector", "NAME", options.detector, "A network that finds faces, or haar");
}

void declare_reader(Parser& parser, ReaderOptions& options) {
  declare_detector(parser, options);
  parser.option("--encoder", "NAME", options.encoder,
                "A network from 'facespan models'; for a gallery or verify, also a trained model");
}

PhotoInputs::PhotoInputs(const std::vector<Path>& inputs, Context& context) {
  PhotoListing listing = list_photos(inputs);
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

std::string box_text(const Box& box) {
  const cv::Rect pixels(cv::Point(box.tl()), cv::Point(box.br()));
  return fmt::format("{}x{} at ({}, {})", pixels.width, pixels.height, pixels.x, pixels.y);
}

}  // namespace facespan::cli
