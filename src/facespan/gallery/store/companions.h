#pragma once

// The files that are not searched because a photo of the same capture is. Such a file's row goes
// with that of its photo's file.

#include "facespan/gallery/contents.h"
#include "facespan/media/companions.h"

namespace facespan {

void add_companion(Gallery& gallery, const FileStamp& file, const Path& photo);
void drop_companion(Gallery& gallery, const Path& path);

struct StoredCompanion {
  FileStamp file;
  Path photo;
};
std::optional<StoredCompanion> stored_companion(const Gallery& gallery, const Path& path);
void for_each_companion_at_or_below(const Gallery& gallery, const Path& root,
                                    const std::function<void(const Path&)>& take);
std::vector<StoredCompanion> companions_at_or_below(const Gallery& gallery, const Path& root);
std::vector<Path> companions_of(const Gallery& gallery, MediaId media);

// Of the files that were searched.
std::optional<CaptureFile> stored_capture(const Gallery& gallery, const Path& path);
std::vector<CaptureFile> files_of_capture(const Gallery& gallery, const std::string& capture);

}  // namespace facespan
