#include "facespan/gallery/store/companions.h"

#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

const std::string kCaptureFiles =
    "SELECT path, shot, max(width, height), EXISTS (SELECT 1 FROM companions WHERE photo = "
    "files.path) FROM files JOIN media ON media = id WHERE scanned AND shot != '' AND ";

CaptureFile capture_file_in(const Sql& row) {
  return {row.text(0), row.text(1), static_cast<int>(row.integer(2)), row.integer(3) != 0};
}

const std::string kCompanions = "SELECT path, bytes, modified, photo FROM companions WHERE ";

StoredCompanion companion_in(const Sql& row) {
  return {{row.text(0), row.integer(1), row.integer(2)}, row.text(3)};
}

}  // namespace

void add_companion(Gallery& gallery, const FileStamp& file, const Path& photo) {
  Sql(gallery, "INSERT OR REPLACE INTO companions SELECT ?, path, ?, ? FROM files WHERE path = ?",
      file.path, file.bytes, file.modified, photo)
      .run();
}

void drop_companion(Gallery& gallery, const Path& path) {
  Sql(gallery, "DELETE FROM companions WHERE path = ?", path).run();
}

std::optional<StoredCompanion> stored_companion(const Gallery& gallery, const Path& path) {
  Sql query(gallery, kCompanions + "path = ?", path);
  return query.step() ? std::optional(companion_in(query)) : std::nullopt;
}

void for_each_companion_at_or_below(const Gallery& gallery, const Path& root,
                                    const std::function<void(const Path&)>& take) {
  for_each_path(gallery, "companions", root, take);
}

std::vector<StoredCompanion> companions_at_or_below(const Gallery& gallery, const Path& root) {
  return Sql(gallery, kCompanions + kAtOrBelow, root).rows(companion_in);
}

std::vector<Path> companions_of(const Gallery& gallery, MediaId media) {
  return Sql(gallery,
             "SELECT companions.path FROM files JOIN companions ON photo = files.path "
             "WHERE media = ? ORDER BY 1",
             media)
      .rows(path_in);
}

std::optional<CaptureFile> stored_capture(const Gallery& gallery, const Path& path) {
  Sql query(gallery, kCaptureFiles + "path = ?", path);
  return query.step() ? std::optional(capture_file_in(query)) : std::nullopt;
}

std::vector<CaptureFile> files_of_capture(const Gallery& gallery, const std::string& capture) {
  return Sql(gallery, kCaptureFiles + "shot = ? ORDER BY path", capture).rows(capture_file_in);
}

}  // namespace facespan
