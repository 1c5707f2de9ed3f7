#pragma once

// Who has agreed to be shown in what is published.

#include "facespan/gallery/gallery.h"

namespace facespan {

std::vector<std::string> people_who_agreed(const Gallery& gallery);  // In natural order.
bool drop_consent(Gallery& gallery, const std::string& name);  // Returns whether there was one.
void add_consent(Gallery& gallery, const std::string& name);

}  // namespace facespan
