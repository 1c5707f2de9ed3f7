#pragma once

#include <string>

#include "facespan/face/face.h"

namespace facespan {

// Below this quality a face's embedding tells less of who it is, so it leads no cluster or track.
constexpr float kClearEnough = 0.5F;

// Below this, it tells more of the picture's flaws than of the person, so it matches nobody.
constexpr float kLeastQuality = 0.33F;

// In degrees, and rough, as they come from five landmarks. All are zero for a level look ahead.
struct HeadPose {
  float yaw = 0;    // Toward the picture's right.
  float pitch = 0;  // Upward.
  float roll = 0;   // Clockwise.
};

HeadPose head_pose(const Face& face);

// The longer side of its box, in pixels.
inline float size_of(const Face& face) { return std::max(face.box.width, face.box.height); }

int whole_size_of(const Face& face);  // Of its box as that is reported.

// It stands for a photo that was not searched, and need not show a face at all.
inline bool is_whole_photo(const Face& face) { return face.landmarks == Landmarks(); }

// Two of the three parts of its quality.
float size_score(const Face& face, int reduction = 1);
float pose_score(const Face& face);

// `photo` may be the real one shrunk `reduction` times, with `face` in its pixels.
Quality measure_quality(const Image& photo, const Face& face, int reduction = 1);

inline bool is_too_poor(const Face& face) { return face.quality.score < kLeastQuality; }

// What holds its quality down: "too small", "turned too far away" or "too blurred or dark".
std::string flaw_of(const Face& face);

}  // namespace facespan
