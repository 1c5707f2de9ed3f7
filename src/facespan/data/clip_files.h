#pragma once

#include "facespan/data/dataset.h"
#include "facespan/media/photo_files.h"
#include "facespan/sport/outcome.h"

namespace facespan {

// Whether the name ends as that of a video or of a file of keypoints does.
bool has_clip_extension(const Path& path);

// As list_photos(), but also with videos and files of keypoints.
PhotoListing list_clips(std::span<const Path> inputs);

// Whether it is a name for how a shot ended, such as "made" or "Miss".
bool is_outcome(const std::string& name);
std::optional<ShotOutcome> outcome_named(const std::string& name);

// Whether the set is of clips, and its classes are such names.
bool tells_outcomes(const Dataset& data);

}  // namespace facespan
