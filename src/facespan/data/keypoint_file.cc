#include "facespan/data/keypoint_file.h"

#include <fstream>

#include "facespan/data/csv_file.h"

namespace facespan {

bool has_keypoint_extension(const Path& path) {
  return extension_of(path) == ".json" || has_table_extension(path);
}

bool holds_keypoints(const Path& path) {
  std::error_code error;
  if (!has_keypoint_extension(path) || !std::filesystem::is_regular_file(path, error)) return false;
  if (has_table_extension(path)) return has_keypoint_columns(path);
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("\"tracking\"") != std::string::npos;
}

std::vector<Recording> read_keypoints(const Path& path) {
  check_photo_file(path);
  try {
    return has_table_extension(path) ? read_keypoint_csv(path) : std::vector{read_spl_trial(path)};
  } catch (const InputError& error) {
    // The table's reader starts its messages with the path, which a PhotoError adds.
    std::string_view cause = error.what();
    if (cause.starts_with(path.native()))
      cause.remove_prefix(cause.find_first_not_of(",: ", path.native().size()));
    throw PhotoError(path, std::string(cause));
  }
}

}  // namespace facespan
