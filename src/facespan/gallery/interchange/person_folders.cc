#include "facespan/gallery/interchange/person_folders.h"

#include <algorithm>

#include "facespan/core/text.h"

namespace facespan {
namespace {

std::string folder_name(std::string name) {
  std::ranges::replace_if(
      name,
      [](char letter) {
        return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos;
      },
      '_');
  if (name.starts_with('.')) name.front() = '_';
  return name;
}

}  // namespace

const Path& PersonFolders::of(const std::string& name) {
  Path& folder = folders_[name];
  for (std::string own = folder_name(name); folder.empty(); own += '_') {
    if (taken_.insert(fold_case(own)).second) folder = own;
  }
  return folder;
}

}  // namespace facespan
