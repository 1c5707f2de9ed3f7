#include "facespan/core/unnamed_file.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace facespan {

std::shared_ptr<std::FILE> unnamed_file() {
  std::string name = std::string(g_get_tmp_dir()) + "/facespan-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  unlink(name.c_str());
  return {fdopen(descriptor, "w+"), std::fclose};
}

}  // namespace facespan
