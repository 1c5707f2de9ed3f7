#pragma once

#include <functional>
#include <string>

#include "facespan/media/image.h"

namespace facespan {

struct Credits {
  std::string artist;
  std::string copyright;
};

// When a photo or video was taken.
struct Date {
  // The later ones are kept outside the file.
  enum class Source { kExif, kXmp, kVideo, kSidecar, kTakeout, kName, kUser };

  // By the clock of the place, and as exact as is known: from "1962" to
  // "2019-07-14T18:30:05+02:00". Most videos know only the time in UTC, which ends in "Z".
  std::string text;
  Source source = Source::kExif;

  bool operator==(const Date&) const = default;
};

// What the file of a photo or video says about it. A text is empty if it does not say.
struct Tags {
  Date taken;

  // Equal for the files of one press of the shutter: a Live Photo's identifier, or else the camera
  // and the time.
  std::string capture;

  Credits credits;
  int longest_side = 0;  // Of a photo, in pixels.
  int pictures = 1;      // A photo's pages or frames, of which one is read.

  // Only for a decoded JPEG, or HEIC as phones make it: hashes its picture as the file codes it.
  std::function<std::string()> coded_key;

  std::string flaw() const;  // Which of them are not read. Empty if there is only the one.
};

struct TaggedImage : Image {
  Tags tags;
};

}  // namespace facespan
