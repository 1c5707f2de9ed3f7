#include "facespan/core/plugin.h"

#include <dlfcn.h>

#include "facespan/core/error.h"
#include "facespan/core/installation.h"

namespace facespan {

const void* load_plugin(std::string_view name) {
  const std::string stem = fmt::format("facespan_{}_plugin", name);
  void* library = dlopen((library_folder() / fmt::format("lib{}.so", stem)).c_str(), RTLD_LAZY);
  void* entry = library ? dlsym(library, stem.c_str()) : nullptr;
  if (entry == nullptr) throw InputError("the installation is damaged: {}", dlerror());
  return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace facespan
