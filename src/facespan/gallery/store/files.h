#pragma once

// Where photos and videos lie on the disk. Paths are as stored_path() gives them.

#include <map>

#include "facespan/gallery/contents.h"

namespace facespan {

struct StoredFile {
  FileStamp stamp;
  std::string sha256;
  MediaId media = 0;
  bool is_scanned = false;            // Not if its photo was only enrolled.
  std::optional<std::string> search;  // A search_text(). Format 2 did not say how it was searched.
};

using FileTest = std::function<bool(const StoredFile&)>;

std::optional<StoredFile> stored_file(const Gallery& gallery, const Path& path);

// The first file that passes the test, of those with these bytes or of this photo or video.
std::optional<StoredFile> find_file(const Gallery& gallery, std::int64_t bytes,
                                    const std::string& sha256, const FileTest& test);
std::optional<StoredFile> find_file(const Gallery& gallery, MediaId media, const FileTest& test);

// In the order of their paths.
void for_each_file(const Gallery& gallery, const std::function<void(const StoredFile&)>& take);

std::vector<Path> paths_at_or_below(const Gallery& gallery, const Path& root);
void for_each_file_at_or_below(const Gallery& gallery, const Path& root,
                               const std::function<void(const Path&)>& take);
bool has_files_at_or_below(const Gallery& gallery, const Path& root);
std::int64_t count_files_at_or_below(const Gallery& gallery, const Path& root);

bool has_file_of_size(const Gallery& gallery, std::int64_t bytes);

// Less those out of reach, if a copy is in reach.
std::vector<Path> paths_of(const Gallery& gallery, MediaId media);

// The first few, as a thousand copies of one photo would otherwise cost a million looks at the
// disk.
std::vector<Path> some_paths_of(const Gallery& gallery, MediaId media);

// Of a file with that size and time.
std::optional<Path> path_like(const Gallery& gallery, const FileStamp& file);

std::pair<std::string, std::string> first_and_last_paths(const Gallery& gallery);

// Records that the file holds `media`, and drops that one's paths whose files were deleted.
// Returns what the file held before, if that was something else.
std::optional<MediaId> link_file(Gallery& gallery, const FileStamp& file, const std::string& sha256,
                                 MediaId media);

std::optional<MediaId> unlink_file(Gallery& gallery, const Path& path);  // Returns what it held.
void unlink_deleted_files(Gallery& gallery, MediaId media);

// If the photo was only enrolled, and has no face left.
void unlink_if_unused(Gallery& gallery, MediaId media);

void record_search(Gallery& gallery, const Path& file, const std::string& search);

// The search_text() of each folder that has one.
std::map<Path, std::string> folder_searches(const Gallery& gallery);
void add_folder(Gallery& gallery, const Path& folder, const std::string& search);
void drop_folder(Gallery& gallery, const Path& folder);

}  // namespace facespan
