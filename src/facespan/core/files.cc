#include "facespan/core/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "facespan/core/atomic_file.h"
#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {

std::string read_file(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError("cannot read {}: {}", path, error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError("cannot read {}: {}", path, std::strerror(errno));
  }
  return bytes;
}

void make_folder(const Path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder {}: {}", folder, error.message());
}

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile output(path);
  output.write(bytes);
  output.finish();
}

std::string extension_of(const Path& path) { return fold_case(path.extension().native()); }

Path numbered_name(const Path& file, int number) {
  return file.stem().native() + fmt::format("-{}", number) + file.extension().native();
}

}  // namespace facespan
