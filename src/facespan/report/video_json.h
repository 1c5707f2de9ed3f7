#pragma once

#include "facespan/core/json.h"
#include "facespan/evaluate/detection.h"
#include "facespan/evaluate/presence_score.h"
#include "facespan/face/follow.h"

namespace facespan {

// The documents that front ends give for videos, and for the models and detectors that search them.

// `fields` are what a command knows of the track beside its place, such as its name.
Json appearance_json(const Track& track, const Json& fields);
Json video_json(const Path& path, const Followed& followed, const Json& appearances);
Json frame_json(const Path& path, const Frame& frame);

// The fields that follow a photo's path, or a frame's.
Json presence_json(const Presence& presence, std::span<const std::string> classes);

// In the form of any evaluation, with `method` for the pipeline.
Json detection_score_json(const DetectionScore& score, const std::string& method);
Json presence_score_json(const PresenceScore& score, const std::string& method);

}  // namespace facespan
