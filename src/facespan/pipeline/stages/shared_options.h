#pragma once

// Options that several stages take alike.

#include "facespan/learn/components.h"
#include "facespan/learn/kernel.h"
#include "facespan/pipeline/stage.h"

namespace facespan {

void read_components(Arguments& arguments, Components& components);
void read_kernel(Arguments& arguments, KernelOptions& kernel);
void read_class_weight(Arguments& arguments, ClassWeight& class_weight);

// For a stage whose first columns are what it gives with fewer components.
Shortcut fewer_components(Components components);

}  // namespace facespan
