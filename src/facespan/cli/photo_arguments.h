#pragma once

#include <optional>
#include <vector>

#include "facespan/cli/context.h"
#include "facespan/gallery/gallery.h"
#include "facespan/media/output_folder.h"
#include "facespan/media/photo_batch.h"

// What the commands that work on photos and galleries share.

namespace facespan::cli {

void declare_inputs(Parser& parser, std::vector<Path>& inputs);
void declare_gallery(Parser& parser, Path& gallery);
void declare_detector(Parser& parser, ReaderOptions& options);
void declare_reader(Parser& parser, ReaderOptions& options);  // The detector and the encoder.

void declare_search(Parser& parser, SearchOptions& options);

// Throws InputError unless `sheet` is empty, or names a picture that is none of the gallery's
// photos.
void check_sheet_path(const Path& sheet, const Gallery& gallery, const Path& input = {});

// Names the photo on stderr, and gives it its line under --json.
void report_skipped(Context& context, const Skipped& skipped);

// The photos and videos of a command's INPUT.
class PhotoInputs {
 public:
  // `outputs` are the folders that the command will write to. Throws InputError if two are the
  // same, or there are no photos.
  PhotoInputs(const std::vector<Path>& inputs, const std::vector<Path>& outputs, Context& context);

  const std::vector<Path>& paths() const { return paths_; }

  // Nothing if `folder` is empty, as when its option was not given.
  std::optional<OutputFolder> output(
      const Path& folder, OutputFolder::Holds holds = OutputFolder::Holds::kCopies) const;

  // As for_each_photo(), with each video going to `watch(i)` in its turn.
  template <class Work, class Take, class Watch>
  void each(const std::string& task, Context& context, Work work, Take take, Watch watch) const {
    for (auto first = paths_.begin(); first != paths_.end();) {
      const auto video = std::find_if(first, paths_.end(), is_video);
      const Index start = first - paths_.begin();
      for_each_photo(
          {first, video}, task, [&](Index i, const Image& photo) { return work(start + i, photo); },
          [&](Index i, const auto& result) { take(start + i, result); },
          [&](const Skipped& skipped) { report_skipped(context, skipped); });
      if (video == paths_.end()) return;
      try {
        watch(video - paths_.begin());
      } catch (const PhotoError& error) {
        report_skipped(context, {*video, error.cause()});
      }
      first = video + 1;
    }
  }

 private:
  std::vector<PhotoFile> photos_;
  std::vector<Path> paths_;
};

// Where the copy of input `i` goes; empty if there is no folder.
Path copy_path(const std::optional<OutputFolder>& folder, Index i);

// A video of which some was read, as Context::skip() should name it.
Skipped part_of(const Skipped& video);

// "110x140 at (70, 60)".
std::string box_text(const Box& box);

}  // namespace facespan::cli
