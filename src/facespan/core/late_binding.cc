// What the stubs of cmake/late_libraries.cmake call.

#include <dlfcn.h>

#include <atomic>

#include "facespan/core/error.h"
#include "facespan/core/installation.h"

namespace facespan {

namespace {

struct LateFunction {
  std::atomic<void*> address;  // Where its stub jumps to.
  const char* name;
};

}  // namespace

extern "C" [[gnu::visibility("hidden")]] void* facespan_bind_late(const char* file, void* slot) {
  auto* function = static_cast<LateFunction*>(slot);
  void* library = dlopen((library_folder() / file).c_str(), RTLD_LAZY);
  void* address = library ? dlsym(library, function->name) : nullptr;
  if (address == nullptr) throw InputError("the installation is damaged: {}", dlerror());
  return function->address = address;
}

}  // namespace facespan
