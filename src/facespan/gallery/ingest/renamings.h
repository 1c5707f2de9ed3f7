#pragma once

// For this module's sources: what has become of a name that photos were enrolled under.

#include "facespan/gallery/gallery.h"

namespace facespan {

struct Renamings {
  struct Step {
    std::int64_t edit = 0;
    std::string from;
  };

  std::string name;         // That its person has now.
  std::vector<Step> steps;  // The renames and merges that led there.
  std::int64_t since = 0;   // The last edit before photos were first enrolled under it.

  // For a name that nothing has happened to yet.
  static Renamings none(const Gallery& gallery, const std::string& label);

  static Renamings after(const Gallery& gallery, const std::string& label, std::int64_t since);

  // Since it was first enrolled.
  static Renamings of(const Gallery& gallery, const std::string& label);
};

}  // namespace facespan
