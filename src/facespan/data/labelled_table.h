#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "facespan/data/cells.h"
#include "facespan/data/csv_file.h"
#include "facespan/data/part.h"

namespace facespan {

// Where a set keeps what is known about its samples: columns of a table, or arrays of a file.
struct LabelSource {
  std::string label;  // Empty for the usual names.
  std::string group;  // Empty for no groups. For photos, "folder" is the folder that holds each.
  std::string by;     // Empty for no categories. It may be "folder" too, or list several columns.
};

// What the forms of CSV have in common: each row has a label, and perhaps a group and a part.
class LabelledTable {
 public:
  // Stands on the first row. Throws InputError if there is none, or no column of labels.
  LabelledTable(const Path& path, const LabelSource& source);

  CsvFile& csv() { return csv_; }

  // The column that holds photos' paths, if this is a list of photos.
  std::optional<int> path_column() const { return path_column_; }
  const std::string& label_column_name() const { return csv_.columns()[label_column_]; }
  bool has_labels() const { return has_labels_; }  // If not, the categories stand in for them.
  bool holds_categories(int column) const {
    return std::ranges::count(category_columns_, column) > 0;
  }
  bool describes_samples(int column) const;  // It is that of the labels, groups or parts.

  // Of the present row. Names that differ only in how they were typed get the first one's spelling.
  std::string label();
  std::string group();     // Empty if there is no column of groups.
  std::string category();  // Likewise.
  Part part() const;

 private:
  std::string spelling_in(int column);

  CsvFile csv_;
  std::optional<int> path_column_;
  int label_column_ = 0;
  bool has_labels_ = true;
  bool says_made_ = false;  // Its labels are yes and no to whether a shot was made.
  std::optional<int> group_column_;
  std::vector<int> category_columns_;
  std::optional<int> part_column_;
  std::map<int, Spellings> spellings_;  // By column.
};

}  // namespace facespan
