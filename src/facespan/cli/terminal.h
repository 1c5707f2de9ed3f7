#pragma once

#include <cstdio>
#include <mutex>
#include <string_view>

#include "facespan/core/progress.h"

namespace facespan::cli {

// Owns both output streams, so that a result or a note never lands inside the progress line.
class Terminal : public Listener {
 public:
  void set_quiet(bool quiet) { quiet_ = quiet; }

  void write_line(std::FILE* stream, std::string_view line);

  void on_note(const std::string& message) override;
  void on_progress(const ProgressState& state) override;
  void on_progress_end() override;

 private:
  void erase_progress();

  std::mutex mutex_;
  bool quiet_ = false;
  bool progress_showing_ = false;
  double shown_at_ = 0;  // Seconds into the task.
};

}  // namespace facespan::cli
