#pragma once

#include "facespan/gallery/search/search.h"

namespace facespan {

// By each person's name, the unnamed faces that are faintly like them but clearly less like anyone
// else who is left, the likeliest first. The fewer faces are unnamed, the fainter a likeness is
// worth a question, and among many hundreds none is.
std::map<std::string, std::vector<Hit>> long_shots(const GallerySearch& search);

}  // namespace facespan
