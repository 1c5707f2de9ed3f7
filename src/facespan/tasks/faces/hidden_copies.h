#pragma once

#include <mutex>

#include "facespan/face/hide/mask.h"
#include "facespan/media/drawing.h"
#include "facespan/media/video_writer.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/input_batch.h"
#include "facespan/tasks/options.h"

namespace facespan {

// Writes the blurred copies of a batch, and the sheet of their faces. Threads may share one for
// photos.
class HiddenCopies {
 public:
  // Both must outlive it. No copy's name gives away one of the `hidden_people`.
  HiddenCopies(const InputBatch& inputs, const DetectOptions& options,
               std::span<const std::string> hidden_people);

  // These say in `masks` which file they are of, and where the copy is.
  void write_photo(Index item, const Image& photo, Masks& masks);
  FileResult write_video(Index item, Masks masks);

  // For a camera, which cannot be read again: frame by frame, and then end().
  VideoWriter begin(Index item, const VideoReader& source) const;
  Image covered(Index item, const Frame& frame, const Masks& masks);
  void end(Index item, VideoWriter& writer, Masks& masks);

  // Those of the options for that item. Throws PhotoError if they list none, or those of another
  // picture.
  Masks listed(Index item) const;

  std::vector<Skipped> finish();  // As OutputFolder::finish().

 private:
  struct SheetEntry {
    std::tuple<Mask::Reason, float, Index, std::size_t> order;
    Tile tile;
  };

  void note_faces(Index item, const Image& picture, const Masks& masks,
                  std::optional<TimeSpan> shown);
  void keep_most_doubtful();
  void describe(Index item, Masks& masks) const;

  const InputBatch& inputs_;
  const DetectOptions& options_;
  std::unique_ptr<OutputFolder> folder_;
  std::map<Path, const Masks*> listed_;

  std::mutex mutex_;
  std::vector<SheetEntry> sheet_;
  Index faces_ = 0;
};

}  // namespace facespan
