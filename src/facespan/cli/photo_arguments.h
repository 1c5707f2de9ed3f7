#pragma once

#include <optional>
#include <vector>

#include "facespan/cli/context.h"
#include "facespan/face/face_reader.h"
#include "facespan/media/output_folder.h"

// What the commands that work on photos and galleries share.

namespace facespan::cli {

inline const Path kDefaultGallery = "facespan.db";

void declare_inputs(Parser& parser, std::vector<Path>& inputs);
void declare_gallery(Parser& parser, Path& gallery);
void declare_detector(Parser& parser, ReaderOptions& options);
void declare_reader(Parser& parser, ReaderOptions& options);  // The detector and the encoder.

// The photos of a command's INPUT.
class PhotoInputs {
 public:
  // Throws InputError if there are none.
  PhotoInputs(const std::vector<Path>& inputs, Context& context);

  const std::vector<Path>& paths() const { return paths_; }

  // Nothing if `folder` is empty, as when its option was not given.
  std::optional<OutputFolder> output(
      const Path& folder, OutputFolder::Holds holds = OutputFolder::Holds::kCopies) const;

 private:
  std::vector<PhotoFile> photos_;
  std::vector<Path> paths_;
};

// Names the photo on stderr, and gives it its line under --json.
void report_skipped(Context& context, const Skipped& skipped);

// "110x140 at (70, 60)".
std::string box_text(const Box& box);

}  // namespace facespan::cli
