#include "facespan/nets/partial_file.h"

#include <utility>

namespace facespan {

PartialFile::PartialFile(Path path, std::int64_t whole_size) : path_(std::move(path)) {
  std::ifstream kept(path_, std::ios::binary);
  bytes_.assign(std::istreambuf_iterator<char>(kept), {});
  if (size() > whole_size) take();
}

void PartialFile::append(std::string_view bytes) {
  // Not before, so that a refused download leaves nothing behind.
  if (!file_.is_open()) {
    std::error_code unwritable;
    std::filesystem::create_directories(path_.parent_path(), unwritable);
    std::ofstream(path_, std::ios::app).close();  // Makes it, but does not empty another's.
    file_.open(path_, std::ios::in | std::ios::out | std::ios::binary);
  }
  file_.seekp(size()).write(bytes.data(), std::ssize(bytes)).flush();
  bytes_ += bytes;
}

std::string PartialFile::take() {
  std::error_code absent;
  std::filesystem::remove(path_, absent);
  return std::exchange(bytes_, {});
}

}  // namespace facespan
