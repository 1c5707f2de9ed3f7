#pragma once

#include "facespan/gallery/clusters.h"
#include "facespan/gallery/forget.h"
#include "facespan/gallery/search.h"

namespace facespan {

// Contact sheets from the pictures that a gallery keeps.

constexpr int kMostSheetFaces = 400;

// The first kMostSheetFaces hits, each over its similarity and file.
Image hits_sheet(const Gallery& gallery, const Found& found, const std::string& title);

// A row for each of the first clusters, with faces from its clearest to its least clear.
Image clusters_sheet(const Gallery& gallery, std::span<const Cluster> clusters);

// Each with the number by which it is confirmed.
Image look_alikes_sheet(const Gallery& gallery, const Erasure& erasure);

}  // namespace facespan
