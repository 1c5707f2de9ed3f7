#include "facespan/gallery/store/backup.h"

#include "facespan/tasks/collection.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/visits.h"

namespace facespan {
namespace {

std::shared_ptr<AtomicFile> backup_for(Recognizer& recognizer, const Path& file) {
  if (!recognizer.engine().has_gallery())
    throw InputError("there is no gallery at {}", recognizer.engine().path());
  auto copy = std::make_shared<AtomicFile>(file, AtomicFile::Readers::kOwnerOnly);
  Visits(recognizer).erase_expired();
  write_backup(*recognizer.gallery(), *copy);
  return copy;
}

}  // namespace

void Recognizer::backup(const Path& file) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (fs::equivalent(file, engine_->path(), absent))
    throw InputError("{} is the gallery itself; name another file for its copy", file);
  if (fs::file_size(file, absent) > 0 && !absent && !is_copy_of(*gallery(), file)) {
    throw InputError(
        "{} exists and is no earlier copy of {}; choose another name, or remove it first", file,
        engine_->path());
  }
  backup_for(*this, file)->finish();
}

// Beside the gallery, as the temporary folder may be less private or too small.
std::shared_ptr<const AtomicFile> Collection::backup() const {
  return backup_for(recognizer_, recognizer_.engine().path());
}

}  // namespace facespan
