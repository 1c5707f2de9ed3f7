#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "facespan/cli/program.h"

// OpenBLAS's own.
extern "C" void openblas_read_env();
extern "C" int blas_thread_shutdown_();  // NOLINT(readability-identifier-naming)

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

// These settings are the whole process's, so the library does not make them.
void set_up_process() {
  // Or libvips would load its modules for PDF, microscopes and ImageMagick, which are never called.
  setenv("VIPSHOME", "/nonexistent", 1);
  // Or OpenCV would look through every installed library, three times, for a pool of threads.
  setenv("OPENCV_CORE_PLUGIN_PATH", "/nonexistent", 1);

  // After each product OpenBLAS's threads would keep the cores busy for a tenth of a second,
  // waiting for the next. This is in powers of two of cycles, and holds once they are started anew.
  setenv("OPENBLAS_THREAD_TIMEOUT", "20", 0);
  openblas_read_env();
  blas_thread_shutdown_();

  // The memory of one photo or frame is kept for the next, as the system would clear it anew.
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMegabyte);
  mallopt(M_TOP_PAD, 16 * kMegabyte);
}

}  // namespace

int main(int count, char** values) try {
  const std::span arguments(values, count);
  if (std::ranges::any_of(arguments, names_scheduler)) return hand_over_to_python(arguments);
  set_up_process();
  return facespan::cli::run_program(arguments);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return static_cast<int>(facespan::cli::ExitCode::kWrongInput);
}
