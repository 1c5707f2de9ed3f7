#include "facespan/gallery/store/file_list.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include "facespan/core/error.h"

namespace facespan {
namespace {

// SQLite takes the empty name for a database that is its own to keep in memory or on the disk.
SQLite::Database temporary_database() {
  SQLite::Database database("", SQLite::OPEN_READWRITE);
  database.exec(R"(
    PRAGMA journal_mode = OFF;
    CREATE TABLE files (name TEXT, path TEXT UNIQUE, bytes INTEGER, modified INTEGER,
      longest_side INTEGER, sha256 TEXT);
    CREATE INDEX files_by_group ON files (name);
    BEGIN)");
  return database;
}

}  // namespace

struct FileList::Table {
  SQLite::Database database = temporary_database();
  SQLite::Statement add{database, "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?, ?, ?)"};
  SQLite::Statement find{database, "SELECT 1 FROM files WHERE path = ?"};
};

FileList::FileList() : table_(std::make_unique<Table>()) {}
FileList::FileList(FileList&&) noexcept = default;
FileList::~FileList() = default;

void FileList::add(const Entry& entry) try {
  SQLite::Statement& add = table_->add;
  add.reset();
  SQLite::bind(add, entry.group, entry.file.path.native(), entry.file.bytes, entry.file.modified,
               entry.longest_side, entry.sha256);
  size_ += add.exec();
} catch (const SQLite::Exception& error) {
  throw InputError(
      "cannot keep the list of files in the temporary folder: {}; set TMPDIR to another",
      error.what());
}

bool FileList::contains(const Path& path) const {
  SQLite::Statement& find = table_->find;
  find.reset();
  find.bind(1, path.native());
  return find.executeStep();
}

void FileList::for_each_batch(Index count,
                              const std::function<void(std::span<const Entry>)>& take) const {
  std::vector<Entry> batch;
  for (SQLite::Statement row(table_->database, "SELECT * FROM files ORDER BY name, rowid");
       row.executeStep();) {
    const std::string group = row.getColumn(0).getString();
    if (std::ssize(batch) >= count && (group.empty() || group != batch.back().group)) {
      take(batch);
      batch.clear();
    }
    batch.push_back(
        {{row.getColumn(1).getString(), row.getColumn(2).getInt64(), row.getColumn(3).getInt64()},
         group,
         row.getColumn(4).getInt(),
         row.getColumn(5).getString()});
  }
  if (!batch.empty()) take(batch);
}

std::vector<FileStamp> files_of(std::span<const FileList::Entry> entries) {
  std::vector<FileStamp> files(entries.size());
  std::ranges::transform(entries, files.begin(), &FileList::Entry::file);
  return files;
}

}  // namespace facespan
