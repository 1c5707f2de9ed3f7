#pragma once

// The small pictures of faces. None may show a forgotten face at its side.

#include "facespan/gallery/store/faces.h"

namespace facespan {

cv::Rect picture_square_of(const Gallery& gallery, const StoredFace& stored);  // In its photo.

bool is_plain(const Image& picture);  // As that of a face whose photo was never seen.

// Stores it, less the forgotten faces of its photo or video.
void store_picture(Gallery& gallery, FaceId face, MediaId media, const std::string& jpeg);

void blank_in_pictures(Gallery& gallery, MediaId media, std::span<const Place> forgotten);

}  // namespace facespan
