#pragma once

#include <set>
#include <unordered_set>

#include "facespan/gallery/store/media.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/options.h"

namespace facespan {

struct SelectedMedia {
  std::vector<MediaId> media;
  std::vector<MediaId> undated;  // Those that only the lack of a date keeps out.
};

// The photos and videos that pass a filter. `rate` is that of finding its people. Throws InputError
// for a name, a date or a folder that the gallery cannot have.
SelectedMedia select_media(Engine& engine, const MediaFilter& filter, MediaOrder order,
                           std::optional<double> rate = {});

// What a search's options leave of its hits.
class Selection {
 public:
  Selection(Engine& engine, const FindOptions& options);

  // Returns the photos and videos that it took out for their folder or their date.
  std::set<MediaId> narrow(Found& found) const;

  // Those that only the lack of a date keeps out.
  std::set<MediaId> undated_among(std::set<MediaId> media) const;

 private:
  std::shared_ptr<const Gallery> gallery_;
  std::shared_ptr<const Calibration> calibration_;
  std::unordered_set<MediaId> undated_;
  std::optional<std::unordered_set<MediaId>> media_;  // None if there is no filter.
  std::unordered_set<MediaId> in_range_;              // Of the folder and the dates alone.
  Path folder_;
  std::optional<int> best_;
};

}  // namespace facespan
