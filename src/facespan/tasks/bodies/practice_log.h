#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/bodies/actions.h"

namespace facespan {

// The folder in which the app keeps a coach's practices. Its subfolder "throws" is as
// ThrowsOptions::save writes one, and "videos" has a document for each player in each video.
class PracticeLog {
 public:
  explicit PracticeLog(Path folder) : folder_(std::move(folder)) {}

  // Saves the throws of the one named player, in place of those from an earlier look at the video,
  // and `document` with its `id`, `name` and `day`. Outcomes that were corrected stay. It also
  // takes the place of the practice `replaced`, as after a change of name. Returns the id.
  std::string add(Actions& found, const std::string& day, Json document,
                  const std::string& replaced = "") const;
  void remove(const std::string& id) const;  // With its throws.

  // `id` is the text of a ThrowId. Throws InputError if there is no such throw.
  void correct(const std::string& id, std::optional<ShotOutcome> result) const;

  std::vector<Json> videos() const;  // The latest day first.
  std::vector<FoundThrow> throws() const;

 private:
  Path file_of(const std::string& id) const;
  Path throws_folder() const { return folder_ / "throws"; }

  Path folder_;
};

}  // namespace facespan
