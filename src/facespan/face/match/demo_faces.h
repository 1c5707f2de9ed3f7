#pragma once

#include "facespan/core/files.h"

// The ORL faces that are installed with the program, by courtesy of AT&T Laboratories Cambridge.

namespace facespan {

constexpr int kDemoPeople = 40;
constexpr int kDemoPhotosEach = 10;

// Holds a folder for each person, "s1" to "s40".
Path demo_faces_folder();

// Both numbers count from 1.
Path demo_face(int person, int photo);

}  // namespace facespan
