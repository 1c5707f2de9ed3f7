#pragma once

// The labels that look wrong.

#include <set>

#include "facespan/gallery/search/search.h"

namespace facespan {

// Of these people, and of the faces of theirs that are `wanted`.
LabelChecks check_labels(const GallerySearch& search, const std::set<int>& people,
                         const std::function<bool(FaceId)>& wanted);

LabelChecks check_labels(const GallerySearch& search);  // Of everyone.

}  // namespace facespan
