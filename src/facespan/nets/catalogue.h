#pragma once

#include <string>
#include <vector>

#include "facespan/nets/manifest.h"

namespace facespan {

// The networks in the folder that FACESPAN_MODELS names, then those of the installed catalogue.
// A job that the folder has a network for takes its default from there.
std::vector<Manifest> known_networks();

// Throws InputError, listing the names, if there is none.
Manifest network_named(const std::string& name);

// The network of that name, which must be for `job`, or the job's default if the name is empty.
Manifest network_for(Job job, const std::string& name = "");

}  // namespace facespan
