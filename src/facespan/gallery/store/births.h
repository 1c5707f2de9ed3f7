#pragma once

// When people were born.

#include <map>

#include "facespan/gallery/gallery.h"

namespace facespan {

// Makes the table `births`, and the triggers by which dates reach the table `changes`.
extern const char* const kBirths;

std::map<std::string, std::string> births(const Gallery& gallery);  // By name_key().

// An empty date is none.
std::string birth_of(const Gallery& gallery, const std::string& name);
void store_birth(Gallery& gallery, const std::string& name, const std::string& date);

}  // namespace facespan
