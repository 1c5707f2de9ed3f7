#include "facespan/cli/context.h"

#include <ranges>

#include "facespan/core/error.h"
#include "facespan/core/json_values.h"
#include "facespan/core/parallel.h"
#include "facespan/core/text.h"

namespace facespan::cli {

void declare_scheduler(Parser& parser, std::string& address) {
  parser.option("--scheduler", "ADDRESS", address, "Spread the work over a Dask cluster");
}

void Context::declare(Parser& parser) {
  parser.flag("--json", json_, "Print the results as JSON");
  parser.flag("--quiet", quiet_, "Show no progress or notes");
  parser.option("--threads", "N", threads_, "Threads to use; by default, every core");
  parser.option("--seed", "N", seed_, "Seed of every random choice; by default, 0");
}

void Context::apply() {
  terminal_.set_quiet(quiet_);
  set_thread_count(threads_);
}

std::unique_ptr<Workers> Context::connect(const std::string& address) const {
  if (address.empty()) return nullptr;
  // A scheduler can run code here, so a recipe from someone else must not choose one.
  if (!connect_) throw InputError("give --scheduler on the command line, not in a recipe");
  return connect_(address);
}

void Context::say_line(std::string_view line) {
  if (!json_) terminal_.write_line(stdout, printable(line));
}

void Context::emit(const Json& document) {
  if (json_) terminal_.write_line(stdout, json_text(document));
}

void Context::skip(const Skipped& skipped) {
  skipped_any_ = true;
  terminal_.write_line(stderr,
                       printable(fmt::format("skipped {}: {}", skipped.path, skipped.cause)));
}

void Context::fail(std::string_view message) {
  std::string_view lead = "facespan: ";
  for (const auto line : std::views::split(message, '\n')) {
    terminal_.write_line(stderr, fmt::format("{}{}", lead, printable({line.begin(), line.end()})));
    lead = "  ";
  }
}

}  // namespace facespan::cli
