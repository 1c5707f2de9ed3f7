#include <unistd.h>

#include <algorithm>
#include <vector>

#include "facespan/cli/program.h"

namespace {

bool names_scheduler(std::string_view argument) {
  return argument == "--scheduler" || argument.starts_with("--scheduler=");
}

// Dask's client is Python's, and the Python package holds this same program.
int hand_over_to_python(std::span<char*> arguments) {
  const facespan::Path python =
      std::filesystem::canonical("/proc/self/exe").replace_filename("python");
  // -P keeps a facespan.py in the working folder from being run instead.
  std::vector<const char*> line{python.c_str(), "-P", "-m", "facespan"};
  line.insert(line.end(), arguments.begin() + 1, arguments.end());
  line.push_back(nullptr);
  execv(python.c_str(), const_cast<char**>(line.data()));
  fmt::print(stderr,
             "facespan: --scheduler needs facespan's Python package, and there is no {}; install "
             "facespan with conda or pip\n",
             python);
  return static_cast<int>(facespan::cli::ExitCode::kWrongInput);
}

}  // namespace

int main(int count, char** values) try {
  const std::span arguments(values, count);
  if (std::ranges::any_of(arguments, names_scheduler)) return hand_over_to_python(arguments);
  return facespan::cli::run_program(arguments);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return static_cast<int>(facespan::cli::ExitCode::kWrongInput);
}
