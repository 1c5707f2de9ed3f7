#include "facespan/gallery/interchange/sidecar.h"

#include "facespan/media/image_file.h"

namespace facespan {
namespace {

bool is_a_file(const Path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

// A camera that saves both gives a RAW file and its JPEG one name.
bool has_raw_namesake(const Path& photo) {
  return std::ranges::any_of(raw_extensions(), [&](std::string extension) {
    if (extension == extension_of(photo)) return false;
    if (is_a_file(Path(photo).replace_extension(extension))) return true;
    for (char& letter : extension) letter = static_cast<char>(std::toupper(letter));
    return is_a_file(Path(photo).replace_extension(extension));
  });
}

// The RAW file may have been moved away from its sidecar, which then still says whose it is.
bool is_of_another_kind(const Path& sidecar, const Path& photo) {
  try {
    const Path owner = "a." + read_sidecar(sidecar).owners_extension();
    return is_makers_raw(owner) && extension_of(owner) != extension_of(photo);
  } catch (const InputError&) {
    return false;  // Whoever reads it reports that.
  }
}

std::optional<Path> sidecar_at(const Path& stem) {
  for (const char* extension : {".xmp", ".XMP"}) {
    if (Path sidecar = stem.native() + extension; is_a_file(sidecar)) return sidecar;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Path> sidecar_of(const Path& photo) {
  if (std::optional<Path> own = sidecar_at(photo)) return own;
  std::optional<Path> shared = sidecar_at(Path(photo).replace_extension());
  if (!shared || is_makers_raw(photo)) return shared;
  return has_raw_namesake(photo) || is_of_another_kind(*shared, photo) ? std::nullopt : shared;
}

Path new_sidecar_of(const Path& photo) {
  return (is_makers_raw(photo) ? Path(photo).replace_extension() : photo).native() + ".xmp";
}

Xmp read_sidecar(const Path& sidecar) {
  constexpr std::uintmax_t kMostBytes = 64'000'000;
  try {
    if (std::error_code error; std::filesystem::file_size(sidecar, error) > kMostBytes && !error)
      throw InputError("it is past the limit of {} MB for a sidecar", kMostBytes / 1'000'000);
    Xmp xmp(read_file(sidecar));
    xmp.regions();
    return xmp;
  } catch (const InputError& error) {
    throw InputError("{}: {}", sidecar.filename(), error.what());
  }
}

}  // namespace facespan
