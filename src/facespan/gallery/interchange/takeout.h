#pragma once

// The JSON files that Google Takeout lays beside photos and videos.

#include <map>
#include <optional>
#include <vector>

#include "facespan/core/files.h"

namespace facespan {

struct TakeoutNote {
  std::string taken;            // As Date::text, in UTC. Empty if it does not say.
  bool is_upload_time = false;  // Google takes that for a file that has no date.
  std::vector<std::string> people;

  // Throws InputError if it is no JSON. What else it holds is passed over.
  static TakeoutNote parse(std::string_view json);
};

// It lists a folder once, as long as its files are asked about in order.
class TakeoutNotes {
 public:
  // Throws InputError, which names the note, if that cannot be read.
  std::optional<TakeoutNote> of(const Path& file);

 private:
  using Listing = std::map<std::string, Path>;  // By their folded names, less ".json".

  const Listing& listing_of(const Path& folder);

  std::map<Path, Listing> listings_;  // Of one folder, and of those above it.
};

}  // namespace facespan
