#include "facespan/cli/terminal.h"

#include <unistd.h>

#include <cmath>

#include "facespan/core/text.h"

namespace facespan::cli {
namespace {

std::string describe(const ProgressState& state) {
  const double share = static_cast<double>(state.done) / static_cast<double>(state.total);
  const long left = std::lround(state.seconds * (1 - share) / share);
  return fmt::format("{}: {:.0f} %, {}:{:02} left", printable(state.task), 100 * share, left / 60,
                     left % 60);
}

}  // namespace

void Terminal::write_line(std::FILE* stream, std::string_view line) {
  const std::scoped_lock lock(mutex_);
  erase_progress();
  fmt::print(stream, "{}\n", line);
  if (std::fflush(stream) != 0) throw fmt::system_error(errno, "cannot write the output");
}

void Terminal::on_note(const std::string& message) try {
  if (!quiet_) write_line(stderr, printable(message));
} catch (const std::system_error&) {
  return;  // A server must outlive the terminal that it was started from.
}

void Terminal::on_progress(const ProgressState& state) {
  // A log file gets a line now and then; a terminal gets one line, redrawn.
  static const bool redraws = isatty(STDERR_FILENO) != 0;
  const std::scoped_lock lock(mutex_);
  if (quiet_ || state.done <= 0 || state.done > state.total) return;
  if (state.seconds - shown_at_ < (redraws ? 0.2 : 5)) return;
  shown_at_ = state.seconds;
  erase_progress();
  fmt::print(stderr, "{}{}", describe(state), redraws ? "" : "\n");
  progress_showing_ = redraws;
}

void Terminal::on_progress_end() {
  const std::scoped_lock lock(mutex_);
  erase_progress();
  shown_at_ = 0;
}

void Terminal::erase_progress() {
  if (progress_showing_) fmt::print(stderr, "\r\x1b[K");
  progress_showing_ = false;
}

}  // namespace facespan::cli
