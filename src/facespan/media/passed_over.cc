#include "facespan/media/passed_over.h"

#include <fmt/ranges.h>

#include <vector>

#include "facespan/core/progress.h"
#include "facespan/core/text.h"

namespace facespan {

void PassedOver::tell() const {
  std::vector<std::string> kinds;
  std::int64_t files = 0;
  for (const auto& [extension, count] : extensions) {
    kinds.push_back(
        fmt::format("{} {}", count, extension.empty() ? "with no extension" : extension));
    files += count;
  }
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, std::string_view one, std::string_view many) {
    if (count > 0) parts.push_back(counted(count, one, many));
  };
  add(files, "file of another kind", "files of other kinds");
  if (files > 0) parts.back() += fmt::format(" ({})", fmt::join(kinds, ", "));
  add(companions, "RAW file or clip that belongs to a photo",
      "RAW files or clips that belong to photos");
  add(own_copies, "file that facespan made", "files that facespan made");
  add(folders, "bin, thumbnail, hidden or excluded folder",
      "bins, thumbnail, hidden or excluded folders");
  if (!parts.empty()) note("Passed over {}.", fmt::join(parts, "; "));
}

PassedOver& PassedOver::operator+=(const PassedOver& other) {
  for (const auto& [extension, count] : other.extensions) extensions[extension] += count;
  companions += other.companions;
  own_copies += other.own_copies;
  folders += other.folders;
  return *this;
}

}  // namespace facespan
