#include "facespan/data/named_files.h"

#include <algorithm>

#include "facespan/core/csv.h"

namespace facespan {
namespace {

const std::vector<std::string> kPathColumns{"path", "file", "filename", "image", "photo", "video"};
const std::vector<std::string> kNameColumns{"name", "person", "label", "class"};

int name_column_of(const CsvFile& csv) {
  const std::optional<int> found = csv.find_column(kNameColumns);
  return found ? *found : csv.column(kNameColumns.front());
}

}  // namespace

NamedFiles::NamedFiles(const Path& file, std::string_view remedy)
    : csv(file, kPathColumns, remedy),
      path_column_(*csv.find_column(kPathColumns)),
      name_column_(name_column_of(csv)) {}

Path NamedFiles::path() const {
  const Path folder = csv.path().parent_path();
  std::string text = unguarded(csv.filled_cell(path_column_));
  // As Windows writes them, unless the file's own name has a backslash.
  if (std::error_code error; !std::filesystem::exists(folder / text, error)) {
    std::ranges::replace(text, '\\', '/');
  }
  return folder / text;
}

std::string NamedFiles::name() const { return unguarded(csv.cell(name_column_)); }

}  // namespace facespan
