#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

// Reads again the photo or frame of each face, a photo once, on all threads and with progress
// under the name `task`. `work(face, image)` runs on any thread, and returns what is then run one
// at a time and in order, and may use the gallery. Each photo's faces must stand together in
// `faces`. A face that has no file is given in its stored picture instead, and with
// `or_pictures` so is one whose file is out of reach; it then has no paths. Returns the files that
// could not be read or have changed.
using FaceWork = std::function<std::function<void()>(const StoredFace&, const Image&)>;
std::vector<Skipped> revisit(const Gallery& gallery, std::span<const FaceId> faces,
                             const std::string& task, const FaceWork& work,
                             bool or_pictures = false);

}  // namespace facespan
