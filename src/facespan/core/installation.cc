#include "facespan/core/installation.h"

#include <dlfcn.h>
#include <glib.h>

namespace facespan {

std::string_view version() { return FACESPAN_VERSION; }

Path library_folder() {
  static const Path folder = [] {
    Dl_info library{};
    dladdr(version().data(), &library);  // Any address inside the library names its file.
    return std::filesystem::canonical(library.dli_fname).parent_path();
  }();
  return folder;
}

Path share_folder() { return library_folder().parent_path() / "share/facespan"; }

Path cache_folder() { return Path(g_get_user_cache_dir()) / "facespan"; }

}  // namespace facespan
