#pragma once

#include "facespan/evaluate/roc.h"
#include "facespan/tasks/learning/presence.h"

namespace facespan {

// How an "is it this person?" model answers, with each frame and each photo counted once.
struct PresenceScore {
  Decisions decisions;  // A frame with the person in it is genuine.
  std::optional<double> auc;
  std::vector<Skipped> skipped;
};

// `truth` is a folder with a subfolder of photos or videos for each person, or a CSV of `path` and
// `name`, with `start` and `end` if the person is in only a part of a video. Throws InputError.
PresenceScore evaluate_presence(const PresenceReader& reader, const Path& truth);

}  // namespace facespan
