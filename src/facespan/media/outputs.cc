#include "facespan/media/outputs.h"

#include "facespan/core/atomic_file.h"
#include "facespan/media/image_file.h"

namespace facespan {

Path real_path(const Path& path) {
  std::error_code unreachable;
  const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unreachable);
  return unreachable ? std::filesystem::absolute(path).lexically_normal() : real;
}

ProtectedInputs::ProtectedInputs(std::span<const Path> inputs) {
  for (const Path& input : inputs) {
    if (input.empty()) continue;
    paths_.insert(real_path(std::filesystem::absolute(input).parent_path()) / input.filename());
    paths_.insert(real_path(input));
  }
}

bool ProtectedInputs::contain(const Path& path) const { return paths_.contains(real_path(path)); }

void ProtectedInputs::check(const Path& output) const {
  if (std::error_code absent; std::filesystem::is_directory(output, absent)) {
    throw InputError("{} is a folder; name a file to write", output);
  }
  if (contain(output)) throw InputError("{} is an input; write to another file", output);
  require_writable(output);
  if (!has_photo_extension(output)) return;
  for (Path folder = real_path(output); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (paths_.contains(folder)) {
      throw InputError("{} would lie among the samples in {}; write to a folder outside it", output,
                       folder);
    }
  }
}

}  // namespace facespan
