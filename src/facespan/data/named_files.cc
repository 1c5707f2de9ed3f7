#include "facespan/data/named_files.h"

#include "facespan/core/csv.h"
#include "facespan/data/cells.h"

namespace facespan {
namespace {

const std::vector<std::string> kPathColumns{"path", "file", "filename", "image", "photo", "video"};
const std::vector<std::string> kNameColumns{"name", "person", "label", "class"};

}  // namespace

NamedFiles::NamedFiles(const Path& file, std::string_view remedy)
    : csv(file, kPathColumns, remedy),
      path_column_(csv.column(kPathColumns)),
      name_column_(csv.column(kNameColumns)) {}

Path NamedFiles::path() const {
  return listed_path(csv.path().parent_path(), unguarded(csv.filled_cell(path_column_)));
}

std::string NamedFiles::name() const {
  return means_no_value(csv.cell(name_column_)) ? "" : unguarded(csv.cell(name_column_));
}

}  // namespace facespan
