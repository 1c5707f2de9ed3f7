// Sets the process up, and only then loads the program, as some libraries read their settings while
// they are loaded.

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

namespace {

constexpr int kCannotRun = 2;  // As cli::ExitCode::kWrongInput.

bool names_scheduler(std::string_view argument) {
  return argument == "--scheduler" || argument.starts_with("--scheduler=");
}

// Dask's client is Python's, and the Python package holds this same program.
int hand_over_to_python(const std::filesystem::path& python, std::span<char*> arguments) {
  // -P keeps a facespan.py in the working folder from being run instead.
  std::vector<const char*> line{python.c_str(), "-P", "-m", "facespan"};
  line.insert(line.end(), arguments.begin() + 1, arguments.end());
  line.push_back(nullptr);
  execv(python.c_str(), const_cast<char**>(line.data()));
  std::fprintf(stderr,
               "facespan: --scheduler needs facespan's Python package, and there is no %s; install "
               "facespan with conda or pip\n",
               python.c_str());
  return kCannotRun;
}

// These settings are the whole process's, so the library does not make them.
void set_up_process() {
  // Or libvips would load its modules for PDF, microscopes and ImageMagick, which are never called.
  setenv("VIPSHOME", "/nonexistent", 1);
  // Or OpenCV would look through every installed library, three times, for a pool of threads.
  setenv("OPENCV_CORE_PLUGIN_PATH", "/nonexistent", 1);

  // After each product OpenBLAS's threads would keep the cores busy for a tenth of a second,
  // waiting for the next. This is in powers of two of cycles.
  setenv("OPENBLAS_THREAD_TIMEOUT", "20", 0);

  // The memory of one photo or frame is kept for the next, as the system would clear it anew.
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMegabyte);
  mallopt(M_TOP_PAD, 16 * kMegabyte);
}

// The libraries would spend a tenth of a short command on freeing their memory piece by piece. A
// sanitizer needs the usual end, at which it looks for leaks.
int end_process(int code) {
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
  std::fflush(nullptr);
  std::_Exit(code);
#endif
  return code;
}

}  // namespace

int main(int count, char** values) try {
  const std::span arguments(values, count);
  const std::filesystem::path bin = std::filesystem::canonical("/proc/self/exe").parent_path();
  if (std::ranges::any_of(arguments, names_scheduler))
    return hand_over_to_python(bin / "python", arguments);
  set_up_process();
  void* program =
      dlopen((bin.parent_path() / "lib" / FACESPAN_PROGRAM).c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* start = program ? dlsym(program, "facespan_main") : nullptr;
  if (start == nullptr) throw std::runtime_error(dlerror());
  return end_process(reinterpret_cast<int (*)(int, char**)>(start)(count, values));
} catch (const std::exception& error) {
  std::fprintf(stderr, "facespan: %s\n", error.what());
  return kCannotRun;
}
