#include "facespan/data/outputs.h"

#include <algorithm>
#include <set>

#include "facespan/core/draft.h"
#include "facespan/core/error.h"
#include "facespan/media/image_file.h"

namespace facespan {

void check_outputs(std::span<const Path> outputs, std::span<const Path> inputs) {
  namespace fs = std::filesystem;
  std::set<Path> taken;
  for (const Path& input : inputs) {
    if (!input.empty()) taken.insert(fs::weakly_canonical(fs::absolute(input)));
  }
  for (const Path& output : outputs) {
    const Path real = fs::weakly_canonical(fs::absolute(output));
    if (fs::is_directory(real)) throw InputError("{} is a folder; name a file to write", output);
    if (taken.contains(real)) throw InputError("{} is an input; write to another file", output);
    require_writable(output);
    if (!has_photo_extension(output)) continue;
    for (Path folder = real; folder.has_relative_path();) {
      folder = folder.parent_path();
      if (taken.contains(folder)) {
        throw InputError("{} would lie among the samples in {}; write to a folder outside it",
                         output, folder);
      }
    }
  }
}

}  // namespace facespan
