#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facespan/media/video.h"

namespace facespan {

// A face in a photo, or one that is followed through a video, as a hidden copy treats it.
struct Mask {
  // Why it is hidden or visible, from the most doubtful to the surest.
  enum class Reason {
    kResembles,   // It may be someone who is to be hidden.
    kDoubtful,    // It may be a face.
    kUnknown,     // It is nobody that the gallery knows.
    kRecognised,  // As the person of that name.
    kNotAFace,    // So a user has said.
    kLabelled,    // A user has given it that name, or refused it another.
    kChosen,      // A user has added it to the list.
  };

  struct Position {
    double time = 0;
    Box box;
  };

  Box box;
  std::optional<std::string> name;
  Reason reason = Reason::kUnknown;
  float confidence = 1;

  // In a video. One that has a time but no span is followed from there, and one with neither lasts
  // throughout.
  std::optional<double> time;  // Of the frame in which `box` lies.
  std::optional<TimeSpan> span;
  std::vector<Position> course;  // In the order of time. With none, `box` stays where it is.

  Box box_at(double seconds) const;  // Between two positions it moves evenly.
  bool is_in(TimeSpan shown) const {
    return !span || (span->start < shown.end - 1e-3 && shown.start + 1e-3 < span->end);
  }
};

// What the copy of one file hides, and the faces that it leaves.
struct Masks {
  std::vector<Mask> hidden;
  std::vector<Mask> visible;
  Path original;
  std::string
      sha256;  // Of that, so that no list is used on another picture. Empty if it has no file.
  Path copy;
};

}  // namespace facespan
