#pragma once

// The files and folders outside the gallery that were written with people's names or faces, so that
// forgetting can say where they are.

#include <map>
#include <set>

#include "facespan/gallery/gallery.h"

namespace facespan {

using PeopleByOutput = std::map<Path, std::set<std::string>>;

// Only if the gallery can be written, as a search works without that.
void record_outputs(Gallery& gallery, const PeopleByOutput& outputs);

PeopleByOutput recorded_outputs(const Gallery& gallery);  // With the keys of the names.
void drop_output(Gallery& gallery, const Path& path, const std::string& key);

}  // namespace facespan
