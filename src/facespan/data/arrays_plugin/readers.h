#pragma once

#include "facespan/data/array_file.h"

namespace facespan {

std::vector<Array> read_mat(const Path& path);
std::vector<Array> read_npz(const Path& path);

}  // namespace facespan
