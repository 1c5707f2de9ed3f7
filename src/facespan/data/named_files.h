#pragma once

#include "facespan/data/csv_file.h"

namespace facespan {

// A table that says who is in which photo or video.
struct NamedFiles {
  // Throws InputError, which ends with `remedy`, if it lacks a column of paths or of names.
  NamedFiles(const Path& file, std::string_view remedy);

  // Of the present row. Paths start from the table's folder.
  Path path() const;
  std::string name() const;  // Empty if nobody is named.

  CsvFile csv;

 private:
  int path_column_;
  int name_column_;
};

}  // namespace facespan
