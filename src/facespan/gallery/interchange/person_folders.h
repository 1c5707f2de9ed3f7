#pragma once

#include <map>
#include <set>

#include "facespan/core/files.h"

namespace facespan {

// Gives each person an ordinary folder name of their own, on any file system.
class PersonFolders {
 public:
  const Path& of(const std::string& name);

 private:
  std::map<std::string, Path> folders_;
  std::set<std::string> taken_;
};

}  // namespace facespan
