#pragma once

#include "facespan/gallery/search/search.h"

namespace facespan {

// The questions for when the likely ones have run out: by each person's name, the unnamed faces
// that are more like them than like anyone else who is left, the likeliest first. The fewer faces
// are unnamed, the fainter a likeness is worth a question, and among hundreds none is.
std::map<std::string, std::vector<Hit>> long_shots(const GallerySearch& search);

}  // namespace facespan
