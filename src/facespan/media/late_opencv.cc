#include "facespan/media/late_opencv.h"

#include <dlfcn.h>

#include "facespan/core/error.h"
#include "facespan/core/installation.h"

namespace facespan {

const LateOpenCv& late_opencv() {
  static const LateOpenCv* const functions = [] {
    void* library = dlopen((library_folder() / "libfacespan_late_opencv.so").c_str(), RTLD_LAZY);
    if (library == nullptr) throw InputError("the installation is damaged: {}", dlerror());
    return static_cast<const LateOpenCv*>(dlsym(library, "facespan_late_opencv"));
  }();
  return *functions;
}

}  // namespace facespan
