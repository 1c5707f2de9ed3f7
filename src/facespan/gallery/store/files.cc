#include "facespan/gallery/store/files.h"

#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

const std::string kFiles = "SELECT " + kFileColumns + " FROM files CROSS JOIN media ON media = id ";

std::optional<StoredFile> first_passing(Sql&& query, const FileTest& test) {
  while (query.step()) {
    if (StoredFile file = file_in(query); test(file)) return file;
  }
  return std::nullopt;
}

}  // namespace

StoredFile file_in(const Sql& row) {
  return {{row.text(0), row.integer(1), row.integer(2)},
          row.text(3),
          row.integer(4),
          row.integer(5) != 0,
          row.optional_text(6)};
}

std::optional<StoredFile> find_file(const Gallery& gallery, std::int64_t bytes,
                                    const std::string& sha256, const FileTest& test) {
  return first_passing(Sql(gallery, kFiles + "WHERE bytes = ? AND sha256 = ?", bytes, sha256),
                       test);
}

std::optional<StoredFile> find_file(const Gallery& gallery, MediaId media, const FileTest& test) {
  return first_passing(Sql(gallery, kFiles + "WHERE media = ?", media), test);
}

std::optional<StoredFile> stored_file(const Gallery& gallery, const Path& path) {
  Sql query(gallery, kFiles + "WHERE path = ?", path);
  return query.step() ? std::optional(file_in(query)) : std::nullopt;
}

void for_each_file(const Gallery& gallery, const std::function<void(const StoredFile&)>& take) {
  for (Sql query(gallery, kFiles + "ORDER BY path"); query.step();) take(file_in(query));
}

std::vector<Path> paths_at_or_below(const Gallery& gallery, const Path& root) {
  return Sql(gallery, "SELECT path FROM files WHERE " + kAtOrBelow, root).rows(path_in);
}

void for_each_file_at_or_below(const Gallery& gallery, const Path& root,
                               const std::function<void(const Path&)>& take) {
  for_each_path(gallery, "files", root, take);
}

bool has_files_at_or_below(const Gallery& gallery, const Path& root) {
  return Sql(gallery, "SELECT 1 FROM files WHERE " + kAtOrBelow, root).step();
}

std::int64_t count_files_at_or_below(const Gallery& gallery, const Path& root) {
  return *Sql(gallery, "SELECT count(*) FROM files WHERE " + kAtOrBelow, root).first();
}

bool has_file_of_size(const Gallery& gallery, std::int64_t bytes) {
  return Sql(gallery, "SELECT 1 FROM files WHERE bytes = ?", bytes).step();
}

std::vector<Path> paths_of(const Gallery& gallery, MediaId media) {
  std::vector<Path> paths =
      Sql(gallery, "SELECT path FROM files WHERE media = ? ORDER BY path", media).rows(path_in);
  const auto is_missing = [](const Path& path) {
    std::error_code unreachable;
    return !std::filesystem::exists(path, unreachable);
  };
  if (paths.size() > 1 && !std::ranges::all_of(paths, is_missing)) std::erase_if(paths, is_missing);
  return paths;
}

std::vector<Path> some_paths_of(const Gallery& gallery, MediaId media) {
  return Sql(gallery, "SELECT path FROM files WHERE media = ? ORDER BY rowid LIMIT 8", media)
      .rows(path_in);
}

std::optional<Path> path_like(const Gallery& gallery, const FileStamp& file) {
  Sql query(gallery, "SELECT path FROM files WHERE bytes = ? AND modified = ?", file.bytes,
            file.modified);
  return query.step() ? std::optional(path_in(query)) : std::nullopt;
}

std::pair<std::string, std::string> first_and_last_paths(const Gallery& gallery) {
  Sql ends(gallery, "SELECT min(path), max(path) FROM files");
  ends.step();
  return {ends.text(0), ends.text(1)};
}

std::optional<MediaId> link_file(Gallery& gallery, const FileStamp& file, const std::string& sha256,
                                 MediaId media) {
  const auto before =
      Sql(gallery, "SELECT media FROM files WHERE path = ? AND media != ?", file.path, media)
          .first();
  unlink_deleted_files(gallery, media);
  Sql(gallery,
      "INSERT OR REPLACE INTO files VALUES (?1, ?2, ?, ?, ?, "
      "(SELECT search FROM files WHERE path = ?1 AND media = ?2 "
      "UNION ALL SELECT search FROM files WHERE media = ?2 LIMIT 1))",
      file.path, media, sha256, file.bytes, file.modified)
      .run();
  return before;
}

std::optional<MediaId> unlink_file(Gallery& gallery, const Path& path) {
  return Sql(gallery, "DELETE FROM files WHERE path = ? RETURNING media", path).first();
}

void unlink_deleted_files(Gallery& gallery, MediaId media) {
  for (const Path& path : some_paths_of(gallery, media)) {
    if (is_deleted(path)) unlink_file(gallery, path);
  }
}

void unlink_if_unused(Gallery& gallery, MediaId media) {
  Sql(gallery,
      "DELETE FROM files WHERE media = ?1 AND NOT (SELECT scanned FROM media WHERE id = ?1) "
      "AND NOT EXISTS (SELECT 1 FROM faces WHERE media = ?1)",
      media)
      .run();
}

void record_search(Gallery& gallery, const Path& file, const std::string& search) {
  Sql(gallery, "UPDATE files SET search = ? WHERE path = ?", search, file).run();
}

std::map<Path, std::string> folder_searches(const Gallery& gallery) {
  std::map<Path, std::string> searches;
  for (Sql query(gallery, "SELECT path, search FROM folders"); query.step();) {
    searches.emplace(query.text(0), query.text(1));
  }
  return searches;
}

void add_folder(Gallery& gallery, const Path& folder, const std::string& search) {
  Sql(gallery, "INSERT INTO folders VALUES (?, ?)", folder, search).run();
}

void drop_folder(Gallery& gallery, const Path& folder) {
  Sql(gallery, "DELETE FROM folders WHERE path = ?", folder).run();
}

}  // namespace facespan
