#pragma once

#include "facespan/gallery/results.h"

namespace facespan {

// Contact sheets from the pictures that a gallery keeps.

constexpr int kMostSheetFaces = 400;

void check_sheet_name(
    const Path& sheet);  // Throws InputError unless it is that of a picture that may be replaced.

// Throws InputError unless `sheet` is empty, or names a picture that is neither `input` nor one of
// the gallery's photos.
void check_sheet_path(const Path& sheet, const Gallery& gallery, const Path& input = {});

// The first kMostSheetFaces hits, each over its similarity and file.
Image hits_sheet(const Gallery& gallery, const Found& found, const std::string& title);

// A row for each of the first clusters of several, with faces from its clearest to its least clear.
Image clusters_sheet(const Gallery& gallery, std::span<const Cluster> clusters);

// Each with the number by which it is confirmed.
Image look_alikes_sheet(const Gallery& gallery, const Erasure& erasure);

}  // namespace facespan
