#pragma once

#include "facespan/media/output_record.h"
#include "facespan/tasks/bodies/found_throw.h"
#include "facespan/tasks/bodies/outcome_sheet.h"

namespace facespan {

// Which throw of which recording. A release may be found a little apart in another run.
struct ThrowId {
  std::string recording;
  double time = NAN;

  static ThrowId of(const FoundThrow& found) {
    return {found.recording, found.motion.release.time};
  }
  static ThrowId parse(const std::string& text);
  std::string text() const;
  bool is(const FoundThrow& found) const;
};

// A folder with kOutcomesSheet, and each throw's keypoints and pictures. Throws can be saved into
// it again and again, and what a coach has changed in the sheet stays.
class SavedThrows {
 public:
  // Throws InputError if the folder holds something else, or a sheet that cannot be understood.
  explicit SavedThrows(const Path& folder);

  // Gives the throws what the coach has typed for them, and takes out those whose rows were
  // deleted.
  void correct(std::vector<FoundThrow>& throws) const;

  void save(std::vector<FoundThrow>& throws);  // Fills in where each is saved.

  // Lets `keeps` change each row. One for which it returns false goes, with its files.
  void edit(const std::function<bool(OutcomeSheet::Row&)>& keeps);

 private:
  void load(OutputRecord& record);
  std::optional<std::size_t> row_of(const FoundThrow& found) const;

  Path folder_;
  OutcomeSheet sheet_;
  std::multimap<std::string, std::size_t> rows_by_recording_;
  std::vector<ThrowId> deleted_;
  int last_number_ = 0;
};

// The throws that a sheet lists. One whose keypoints cannot be read still counts, and is also added
// to `skipped`.
std::vector<FoundThrow> read_saved_throws(const Path& path, std::vector<Skipped>& skipped);

// Whether the file is a throw's keypoints or picture that was saved beside that sheet.
bool is_saved_with(const Path& sheet, const Path& file);

}  // namespace facespan
